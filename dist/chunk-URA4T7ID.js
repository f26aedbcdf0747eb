import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a as n,c as o,e as s}from"./chunk-7SUFPW6A.js";var e=o((p,t)=>{t.exports=n("node:path")});var r=s(e(),1);function m(i){return(0,r.join)(i,"../orders.json")}export{m as a};
