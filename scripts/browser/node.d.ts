// Node.js's own modules. Not every build of Node.js comes with their types.
declare module "node:*";
