import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
var s={documentBytes:10485760,transcriptBytes:268435456,workdirFiles:2e5,workdirBytes:2147483648,queryMs:1e4,cases:1e5};export{s as a};
