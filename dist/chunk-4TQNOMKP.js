import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
function t(s){return/^[\w@%+=:,./-]+$/.test(s)?s:`'${s.replaceAll("'","'\\''")}'`}function n({skill:s,case_id:e}){return`--skill=${t(s)} --case=${t(e)}`}export{t as a,n as b};
