import { useEffect, useState } from "preact/hooks";
import { chosen, link, useRoute } from "../route";
import { recall, remember } from "../storage";
import { address, messageOf, request, useProgress, type Lab, type Who } from "./api";
import { Attempts } from "./attempts";
import { blankRow, rowsOf, withRoom, type Rows } from "./draft";
import { Editor } from "./editor";
import { Frame, Pending, rulesOf, Trouble } from "./parts";

const views = { assignment: "Assignment", tests: "Tests", attempts: "Attempts" };

function Assignment({ lab }: { lab: Lab }) {
  return (
    <>
      <p class="answer">
        Under <a href={link("tests")}>Tests</a> you can type your tests or upload a file, and their form is checked at
        once. The files named below are in{" "}
        <a href={address("handout.zip")} download>
          handout.zip
        </a>
        .
      </p>
      <div class="specification assignment" dangerouslySetInnerHTML={{ __html: lab.assignment }} />
      {lab.spec && <div class="specification part" dangerouslySetInnerHTML={{ __html: lab.spec }} />}
      {lab.sources.map(({ name, text }) => (
        <div class="specification part">
          <h2>{name}</h2>
          <pre tabIndex={0}>{text}</pre>
        </div>
      ))}
    </>
  );
}

/** The table outlasts a reload. */
function useDraft(lab: Lab, who: Who) {
  const name = `draft/${who.draft}`;
  const [rows, setRows] = useState<Rows>(() => {
    const kept: Rows = JSON.parse(recall("localStorage", name) ?? "[]");
    return withRoom(lab, kept[0]?.length === blankRow(lab).length ? kept : lab.example.length > 0 ? [lab.example] : []);
  });
  useEffect(() => remember("localStorage", name, JSON.stringify(rows)), [rows]);
  return { rows, change: (update: (rows: Rows) => Rows) => setRows((now) => withRoom(lab, update(now))) };
}

export function Student({ lab, who }: { lab: Lab; who: Who }) {
  const { view: wanted, settings } = useRoute();
  const route = { view: chosen(Object.keys(views), wanted), settings };
  const fetched = useProgress("attempts");
  const progress = fetched.reply;
  const draft = useDraft(lab, who);
  const [trouble, setTrouble] = useState<string>();

  const edit = async (file: string) => {
    try {
      const rows = rowsOf(lab, await (await request(file)).text());
      if (!confirm("Replace the table with the tests of this attempt?")) return;
      draft.change(() => rows);
      setTrouble(undefined);
      location.assign(link("tests"));
    } catch (error) {
      setTrouble(messageOf(error));
    }
  };

  return (
    <Frame lab={lab} views={views} view={route.view} place={settings.attempt}>
      <h1>{lab.title}</h1>
      <p class="quiet">
        {progress && `For ${progress.name} alone: keep this link private.`} {rulesOf(lab)}
      </p>
      <Pending of={fetched} />
      <Trouble text={trouble} />
      {route.view === "assignment" && <Assignment lab={lab} />}
      {route.view === "tests" && progress && (
        <Editor
          lab={lab}
          route={route}
          progress={progress}
          {...draft}
          asked={fetched.reload}
          handedIn={({ number }) => {
            fetched.reload();
            location.assign(link("attempts", { attempt: String(number) }));
          }}
        />
      )}
      {route.view === "attempts" && progress && (
        <Attempts lab={lab} route={route} path="attempts" progress={progress} edit={edit} />
      )}
    </Frame>
  );
}
