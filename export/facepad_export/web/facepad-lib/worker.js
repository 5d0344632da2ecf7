// Runs the model off the page's thread. engine.js is the other end.

// Together these take a third of the time to load a model, and make no frame faster.
const IDLE_OPTIMIZERS = "CommonSubexpressionElimination;GatherSliceToSplitFusion;MatMulAddFusion;ReshapeFusion";

let ort, session;
let turn = Promise.resolve();

const CALLS = {
  async load({ runtimeAddress, wasm, model }) {
    ort = await import(/* @vite-ignore */ /* webpackIgnore: true */ runtimeAddress);
    Object.assign(ort.env.wasm, { numThreads: 1, wasmBinary: wasm });
    const extra = { optimization: { disable_specified_optimizers: IDLE_OPTIMIZERS } };
    session = await ort.InferenceSession.create(model, { enableMemPattern: false, logSeverityLevel: 4, extra });
    ort.env.wasm.wasmBinary = undefined;
  },

  async run(inputs) {
    const outputs = await session.run(mapValues(inputs, ({ data, shape }) => new ort.Tensor(data, shape)));
    return mapValues(outputs, ({ data }) => data);
  },
};

// Calls take turns, as the runtime allows one at a time, and so are answered in order.
self.onmessage = ({ data: [call, argument] }) => {
  turn = turn
    .then(() => CALLS[call](argument))
    .then((value) => self.postMessage({ value }))
    .catch((error) => self.postMessage({ error: String(error?.message ?? error) }));
};

function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value)]));
}
