/** What a user writes against the generated types. client_test.js generates them and compiles it. */
import createClient from "openapi-fetch";
import type { paths } from "./api.js";

function formOf(body: unknown): FormData {
  const form = new FormData();
  for (const [name, value] of Object.entries(body ?? {}))
    form.append(name, value instanceof Blob ? value : JSON.stringify(value));
  return form;
}

export function connect(baseUrl: string) {
  const client = createClient<paths>({ baseUrl });
  return {
    render: (overrides: Record<string, string | number | boolean>, tag?: string) =>
      client.POST("/v1/render", {
        params: { query: { overrides }, header: { "If-None-Match": tag } },
        body: { tilemap: { rows: ["..~~", ".~~~"] }, output: { format: "png" } },
        parseAs: "arrayBuffer",
      }),
    upload: (image: Blob) =>
      client.POST("/v1/render", {
        body: { scene: { tilemap: "art/map.png", output: { frames: 2 } }, "art/map.png": image },
        bodySerializer: formOf,
        parseAs: "blob",
      }),
    diff: (before: Blob, after: Blob) =>
      client.POST("/v1/diff", {
        params: { query: { tolerance: 0 } },
        body: { before, after },
        bodySerializer: formOf,
      }),
  };
}
