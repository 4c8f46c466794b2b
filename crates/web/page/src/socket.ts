/** A WebSocket that unpacks the server's packets and opens itself again when it closes. */

import type { FromPage, ToPage } from "./generated/protocol";

export interface Packet {
  header: ToPage;
  payload: Uint8Array<ArrayBuffer>;
}

interface Listener {
  opened(): void;
  received(packet: Packet): void;
  /** The server hung up because of a message. */
  dropped(reason: string): void;
  /** `refusal` is the server's reason, or empty if it gave none or is not there. */
  closed(refusal: string): void;
}

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 3_000;

export class Socket {
  private socket?: WebSocket;
  private retryMs = FIRST_RETRY_MS;
  private readonly query: URLSearchParams;

  constructor(
    key: string,
    private readonly listener: Listener,
  ) {
    this.query = new URLSearchParams({ key, page: "true" });
  }

  open() {
    const address = new URL(`socket?${this.query}`, location.href);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = (this.socket = new WebSocket(address));
    socket.binaryType = "arraybuffer";

    // Unpacking is asynchronous, and packets must keep their order.
    let turn = Promise.resolve();
    const inTurn = (task: () => Promise<void>) => (turn = turn.then(task).catch(reportError));
    socket.onopen = () => {
      this.retryMs = FIRST_RETRY_MS;
      this.listener.opened();
    };
    socket.onmessage = ({ data }) => inTurn(async () => this.listener.received(await unpack(data)));
    socket.onclose = ({ reason }) => inTurn(() => this.retry(reason));
  }

  /** Does nothing while the socket is closed. */
  send(message: FromPage | Blob) {
    if (this.socket?.readyState !== WebSocket.OPEN) return;
    this.socket.send(message instanceof Blob ? message : JSON.stringify(message));
  }

  private async retry(reason: string) {
    if (reason) this.listener.dropped(reason);
    this.listener.closed(await this.askWhy());
    setTimeout(() => this.open(), this.retryMs);
    this.retryMs = Math.min(this.retryMs * 1.5, LONGEST_RETRY_MS);
  }

  private async askWhy() {
    const signal = AbortSignal.timeout(1_000);
    const response = await fetch(`admission?${this.query}`, { signal }).catch(() => null);
    return response && [403, 503].includes(response.status) ? response.text() : "";
  }
}

async function unpack(message: ArrayBuffer): Promise<Packet> {
  const inflater = new DecompressionStream("deflate-raw");
  const bytes = await new Response(new Response(message).body?.pipeThrough(inflater)).arrayBuffer();
  const length = new DataView(bytes).getUint32(0, true);
  return {
    header: JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, length))),
    payload: new Uint8Array(bytes, 4 + length),
  };
}
