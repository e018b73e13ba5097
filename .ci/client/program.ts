// A bot as its author would write it. It only has to compile.
import createClient from "openapi-fetch";
import type { operations, paths } from "./parlor.js";

const parlor = createClient<paths>({ baseUrl: "http://localhost:8000" });

const { data: match, error } = await parlor.POST("/api/newMatch", { body: { name: "Friday" } });
if (!match?.id) throw new Error(error?.error?.text);
await parlor.POST("/api/newMatch", { body: { name: "Words", game: "undercover", spoken: true } });

const params = { path: { id: match.id } };
await parlor.POST("/api/matches/{id}/links", { params, body: { references: ["17"] } });
const { data: view } = await parlor.GET("/api/matches/{id}", { params });
if (view?.phase === "choosing") await parlor.POST("/api/matches/{id}/choice", { params, body: { round: 1, choice: "rock" } });

export type Choose = operations["postMatchesByIdChoice"];

// @ts-expect-error There is no such shape, so the types do check something.
await parlor.POST("/api/matches/{id}/choice", { params, body: { round: 1, choice: "lizard" } });
