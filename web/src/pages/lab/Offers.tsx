import { ChevronDown } from "lucide-react";
import type { ReactElement } from "react";
import type { MoveOffer, Player } from "../../client/protocol/index.ts";
import { Button } from "../../ui/Button.tsx";
import { Menu, MenuItem } from "../../ui/Menu.tsx";

const PLAYERS: [player: Player, title: string, help: string][] = [
  [
    "attacker",
    "The attacker",
    "Tamper flips a bit, and splice swaps. Once memory has changed, replay puts back what it held.",
  ],
  [
    "program",
    "The program",
    "Flush sends one line to memory, but its counter and MAC stay on chip. Flush all empties every cache. Evict reads other lines until one block leaves.",
  ],
  ["power", "The power", ""],
];

/** In place of those, where the program runs in a VM. */
const HOSTED: Partial<Record<Player, string>> = {
  attacker:
    "The hypervisor can remap a page, discard a dirty line, or spy on a victim. A rigged memory module also gives it an alias: a second address for the VM's first line. Tamper, splice and replay change memory by hand.",
  program: "It runs in a VM. Flush sends one line to memory, and Flush all empties every cache.",
};

interface OffersProps {
  offers: MoveOffer[];
  isBusy: boolean;
  onTake: (offer: MoveOffer) => void;
}

/** A button, or a menu of what the verb can be done to. */
function Verb({
  verb,
  offers,
  onTake,
}: Omit<OffersProps, "isBusy"> & { verb: string }): ReactElement {
  const [first] = offers;
  const tone = first?.player === "attacker" ? "attack" : "plain";
  if (first?.object === "")
    return (
      <Button tone={tone} onClick={() => onTake(first)}>
        {verb}
      </Button>
    );
  return (
    <Menu
      trigger={
        <Button tone={tone}>
          {verb}
          <ChevronDown aria-hidden />
        </Button>
      }
    >
      {offers.map((offer) => (
        <MenuItem key={offer.name} onSelect={() => onTake(offer)}>
          {offer.object}
        </MenuItem>
      ))}
    </Menu>
  );
}

/** The moves that can be made, by who makes them. */
export function Offers({ offers, isBusy, onTake }: OffersProps): ReactElement {
  const isHosted = offers.some(({ verb }) => verb === "remap");
  const take = (offer: MoveOffer): void => {
    if (!isBusy) onTake(offer);
  };
  return (
    <div className="lab-offers" aria-busy={isBusy}>
      {PLAYERS.map(([player, title, usual]) => {
        const help = (isHosted && HOSTED[player]) || usual;
        const own = offers.filter((offer) => offer.player === player);
        const verbs = [...new Set(own.map(({ verb }) => verb))];
        return (
          <div
            key={player}
            role="group"
            aria-label={title}
            data-player={player}
            hidden={own.length === 0}
          >
            <h2 className="eyebrow">{title}</h2>
            {verbs.map((verb) => (
              <Verb
                key={verb}
                verb={verb}
                offers={own.filter((offer) => offer.verb === verb)}
                onTake={take}
              />
            ))}
            {help && <p className="lab-small">{help}</p>}
          </div>
        );
      })}
    </div>
  );
}
