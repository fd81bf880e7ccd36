/** What it is depends on who loads it. */
declare module "*.wasm" {
  const content: unknown;
  export default content;
}
