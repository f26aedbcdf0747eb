import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
async function a({host:e},n,o){let t=(await import("./chunk-XQZUWYYQ.js")).createAgent(n,e);try{return await o(t)}finally{await t.close()}}export{a};
