// A real run: a message is stored, the visitor flips bits of its ciphertext, and it is read back.
import { type ReactElement, useEffect, useState } from "react";
import { useStore } from "zustand";
import type { Scenario } from "../../client/protocol/index.ts";
import { Caption } from "../../player/Caption.tsx";
import { SessionContext } from "../../session/context.ts";
import { Session } from "../../session/session.ts";
import { keyTo } from "../../stage/notation.ts";
import { layCloseUp } from "../../stage/plates/close-up.ts";
import type { Pointable } from "../../stage/plates/plate.ts";
import { PlateView } from "../../stage/plates/PlateView.tsx";
import { StageKey } from "../../stage/StageTools.tsx";
import { useSize } from "../../ui/useSize.ts";
import { quote } from "../../workspace/try/form.ts";
import "../../stage/stage.css";

const LONGEST_MESSAGE = 16;

function scenarioOf(message: string, flips: readonly string[], hasMac: boolean): Scenario {
  return {
    title: "",
    preset: "classroom",
    seed: "1",
    set: { "memory.size": "4 KiB", "memory.protection": hasMac ? "ctr-mac" : "ctr" },
    script: [`write 0x40 ${quote(message || " ")}`, "flush all", ...flips, "read 0x40"].join("\n"),
  };
}

export default function BitFlip(): ReactElement {
  const [session] = useState(() => new Session({ keyed: true }));
  const [message, setMessage] = useState("balance=100");
  const [flips, setFlips] = useState(["tamper data 0x40 byte 8 xor 0x08"]);
  const [hasMac, setHasMac] = useState(false);
  const [pointed, setPointed] = useState<Pointable | null>(null);
  const [box, pixels] = useSize();
  useEffect(() => () => session.close(), [session]);
  useEffect(() => {
    const at = { line: flips.length + 3, offset: "end" } as const;
    session.load(scenarioOf(message, flips, hasMac), { at });
  }, [session, message, flips, hasMac]);
  const frame = useStore(session.store, (state) => state.frame);
  const fault = useStore(session.store, (state) => state.fault);
  const plate = frame?.closeUp && pixels.width > 0 && layCloseUp(frame.closeUp, pixels);
  const toggle = (flip: string): void =>
    setFlips(flips.includes(flip) ? flips.filter((other) => other !== flip) : [...flips, flip]);
  return (
    <SessionContext value={session}>
      <div className="home-controls">
        <label>
          Your message
          <input
            value={message}
            maxLength={LONGEST_MESSAGE}
            spellCheck={false}
            onChange={({ target }) => setMessage(target.value)}
          />
        </label>
        <label>
          <input
            type="checkbox"
            checked={hasMac}
            onChange={({ target }) => setHasMac(target.checked)}
          />
          Protect it with a MAC, a keyed checksum
        </label>
      </div>
      <p className="home-invitation">
        You are the attacker. Click a byte off chip to flip one of its bits.
      </p>
      <div ref={box} className="stage">
        {frame && plate ? (
          <PlateView
            plate={plate}
            step={frame.step}
            origin={null}
            duration={0}
            hands={{ pointed, onPoint: setPointed, onAttack: toggle }}
          />
        ) : (
          <p className="placeholder">
            {fault ? `The simulator stopped: ${fault}` : "Starting the machine…"}
          </p>
        )}
      </div>
      {plate && <StageKey {...keyTo(plate, "")} pointed={pointed} invitation="" />}
      <Caption />
    </SessionContext>
  );
}
