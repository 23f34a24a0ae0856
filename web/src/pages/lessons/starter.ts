import type { Scenario } from "../../client/protocol/index.ts";

/** What "Write a lesson" begins with: one line of each kind that a lesson can have. */
export const STARTER: Scenario = {
  title: "My lesson",
  preset: "classroom",
  seed: "1",
  set: {},
  script: `# Change any line. The Lesson menu above adds narration
# and questions, plays the lesson and copies its link.
say The program saves a balance in memory.
hurry
write 0x40 "balance=100"
flush all
say The attacker flips one bit of it.
show attacker data
tamper data 0x40
ask "What does the program get when it reads?"
read 0x40
variant "No protection" memory.protection=none
`,
};
