// The one enrolment that this browser keeps, as the bytes that every host opens.

import { FacepadError } from "../facepad.js";

const DATABASE = "facepad-demo";
const [STORE, KEY] = ["templates", "me"];

export const read = () => transact("readonly", (store) => store.get(KEY));
export const write = (template) => transact("readwrite", (store) => store.put(template.toBytes(), KEY));
export const erase = () => transact("readwrite", (store) => store.clear());

async function transact(mode, ask) {
  let database;
  try {
    const opening = indexedDB.open(DATABASE, 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    await settled(opening, "success", "error");
    database = opening.result;
    const transaction = database.transaction(STORE, mode, { durability: "strict" });
    const request = ask(transaction.objectStore(STORE));
    await settled(transaction, "complete", "abort");
    return request.result;
  } catch (error) {
    throw new FacepadError("storage", "IndexedDB is not available.", error);
  } finally {
    database?.close();
  }
}

function settled(target, success, failure) {
  return new Promise((resolve, reject) => {
    target.addEventListener(success, resolve);
    target.addEventListener(failure, () => reject(target.error));
  });
}
