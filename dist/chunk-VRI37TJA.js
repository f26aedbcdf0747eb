import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
function e(){let s=process.ppid;setInterval(()=>process.ppid!==s&&process.kill(-process.pid,"SIGKILL"),1e3).unref()}export{e as a};
