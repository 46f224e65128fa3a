// The page of pest lab serve. The link decides whether it is a student's or the instructor's.
import { render } from "preact";
import { keepScrollPositions } from "../scroll";
import { get, messageOf, type Lab, type Who } from "./api";
import { Instructor } from "./instructor";
import { Trouble } from "./parts";
import { Student } from "./student";

const root = document.getElementById("page") ?? document.body;
keepScrollPositions();
Promise.all([get<Who>("who"), get<Lab>("lab")]).then(
  ([who, lab]) => render(who.role === "student" ? <Student lab={lab} who={who} /> : <Instructor lab={lab} />, root),
  (error) =>
    render(
      <main>
        <Trouble text={messageOf(error)} />
      </main>,
      root,
    ),
);
