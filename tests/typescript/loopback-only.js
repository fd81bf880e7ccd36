// Loaded before an example of the manual. Each fetch goes to the test's provider, whatever host it
// names, and any other way to another host ends the example.
import { Socket } from "node:net";

const provider = new URL(process.env.OPENAI_BASE_URL);
const { fetch } = globalThis;
const { connect } = Socket.prototype;

globalThis.fetch = (input, options) => {
  const { pathname, search } = new URL(input);
  return fetch(`${provider.origin}${pathname}${search}`, options);
};

Socket.prototype.connect = function (...parameters) {
  const [{ host }] = parameters.flat();
  if (host !== provider.hostname) {
    console.error(`the example reaches for ${host}; mark it as not run`);
    process.exit(1);
  }
  return connect.apply(this, parameters);
};
