import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
function s(r,o){let c=new Map;for(let e of r.toReversed()){let t=c.get(e.failed_check_id)??[];t.push(e),c.set(e.failed_check_id,t)}return o.flatMap(e=>{let t=c.get(e.failed_check_id)?.pop();return t?[{before:t,now:e}]:[]})}export{s as a};
