import { useEffect, useState } from "preact/hooks";
import { Search } from "../components/controls";
import { PagedTable } from "../components/table";
import { chosen, link, useRoute, type Route } from "../route";
import { save } from "../save";
import { counted, matcher } from "../text";
import { messageOf, request, useFetched, useProgress, type Class, type Lab, type Standing } from "./api";
import { Attempts } from "./attempts";
import { Overview } from "./overview";
import { Frame, moment, Pending, rulesOf, Trouble } from "./parts";

const views = { class: "Class", students: "Students", exports: "Exports" };

function remarksOn({ attempts, late, identical, problem }: Standing): string {
  const alike = identical && `the same tests as ${counted(identical, "other")}`;
  return [attempts === 0 && "nothing was handed in", late && "late", alike, problem].filter(Boolean).join("; ");
}

function Students({ route, whole }: { route: Route; whole: Class }) {
  const matches = matcher(route.settings.search ?? "");
  const rows = whole.students
    .map((student, place) => ({ ...student, place, remarks: remarksOn(student) }))
    .filter(({ name, id, remarks }) => matches(`${name} ${id} ${remarks}`.toLowerCase()));
  return (
    <>
      <div class="controls">
        <Search route={route} label="Name, id or remark" resets={{ page: undefined }} />
        <span class="quiet" role="status">
          {rows.length} of {counted(whole.students.length, "student")}
        </span>
      </div>
      <PagedTable
        route={route}
        rows={rows}
        columns={[
          ["Student", ({ name, place }) => <a href={link("students", { student: String(place) })}>{name}</a>, "prose"],
          ["Id", ({ id }) => id || undefined],
          ["Mark", ({ score }) => score, "number"],
          ["Attempts", ({ attempts }) => attempts, "number"],
          ["Received", ({ time }) => time && <span class="unbroken">{moment(time)}</span>],
          ["Remarks", ({ remarks }) => remarks, "prose"],
        ]}
      />
    </>
  );
}

/** Hidden until it is asked for, since this page may be on a projector. */
function StudentLink({ path }: { path: string }) {
  const [state, setState] = useState<{ link?: string; error?: string; isNew?: boolean }>({});
  const fetchLink = (method: "GET" | "POST") =>
    request(path, { method })
      .then((response) => response.json())
      .then(
        (reply) => setState({ link: reply.link, isNew: method === "POST" }),
        (error) => setState({ error: messageOf(error) }),
      );
  const revoke = () => confirm("The present link will stop working. The attempts are kept.") && fetchLink("POST");
  return (
    <>
      <div class="controls">
        <button onClick={() => fetchLink("GET")}>Show the link</button>
        <button onClick={revoke}>Revoke the link and make another</button>
      </div>
      <p role="status">
        {state.isNew && "The old link no longer works. Send the student this one: "}
        {state.link && <code class="link">{state.link}</code>}
      </p>
      <Trouble text={state.error} />
    </>
  );
}

function OneStudent({ lab, route, place }: { lab: Lab; route: Route; place: number }) {
  const path = `students/${place}/attempts`;
  const fetched = useProgress(path);
  const progress = fetched.reply;
  return (
    <>
      <Pending of={fetched} />
      {progress && (
        <>
          <h2 class="name">
            {progress.name} <span class="quiet">{progress.id}</span>
          </h2>
          {lab.questions > 0 && <p>Asked the oracle {counted(progress.questions, "question")}.</p>}
          <StudentLink key={place} path={`students/${place}/link`} />
          <Attempts lab={lab} route={route} path={path} progress={progress} />
        </>
      )}
    </>
  );
}

const exportNotes: Record<string, string> = {
  "gradebook.csv": "Each student's mark, as pest grade writes it.",
  "canvas-marks.csv": "For Import in Canvas's gradebook.",
  "moodle-marks.csv": "For Upload grading worksheet in Moodle.",
  "class.html": "The class page, with each student's feedback, to keep or print.",
  "hand-ins.zip": "The attempts that count, in a folder for each student.",
  "links.csv": "Every student's private link, for a mail merge.",
};

function Exports({ whole }: { whole: Class }) {
  const [trouble, setTrouble] = useState<string>();
  const waiting = whole.students.filter(({ attempts, score }) => attempts > 0 && score === undefined).length;
  // A plain link would hide why an export was refused.
  const download = async (name: string) => {
    try {
      save(name, await (await request(`export/${name}`)).blob());
      setTrouble(undefined);
    } catch (error) {
      setTrouble(messageOf(error));
    }
  };
  return (
    <>
      <Trouble
        text={waiting > 0 ? `The exports lack ${counted(waiting, "mark")} that grading has not given yet.` : ""}
      />
      <Trouble text={trouble} />
      <ul class="exports">
        {[...whole.exports, "links.csv"].map((name) => (
          <li>
            <button onClick={() => download(name)}>{name}</button> {exportNotes[name]}
          </li>
        ))}
      </ul>
    </>
  );
}

export function Instructor({ lab }: { lab: Lab }) {
  const { view: wanted, settings } = useRoute();
  const route = { view: chosen(Object.keys(views), wanted), settings };
  const fetched = useFetched<Class>("class", ({ students }) => students.some(({ waiting }) => waiting));
  const whole = fetched.reply;
  useEffect(() => void (whole && fetched.reload()), [route.view, settings.student]);
  return (
    <Frame lab={lab} views={views} view={route.view} place={`${settings.student}/${settings.attempt}`}>
      <h1>{lab.title}</h1>
      <p class="quiet">For the instructor: this page gives the faults away. {rulesOf(lab)}</p>
      <Pending of={fetched} />
      {whole && route.view === "class" && <Overview lab={lab} whole={whole} />}
      {whole && route.view === "exports" && <Exports whole={whole} />}
      {route.view === "students" &&
        (settings.student ? (
          <OneStudent lab={lab} route={route} place={Number(settings.student)} />
        ) : (
          whole && <Students route={route} whole={whole} />
        ))}
    </Frame>
  );
}
