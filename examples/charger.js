// Drives at the nearest enemy, and fires what it can. It reads a view a line, and answers a line.
//
// Try it: brg match "exec:node examples/charger.js" idle --games 10 --map crater

const RANGE = 256;
let briefing;

const distance = (a, b) => Math.floor(Math.hypot(b[0] - a[0], b[1] - a[1]));
const bearing = (a, b) => (Math.round((Math.atan2(b[0] - a[0], a[1] - b[1]) * 180) / Math.PI) + 360) % 360;
const offNose = (unit, at) => Math.abs(((bearing(unit.at, at) - unit.heading + 540) % 360) - 180);

function move(unit, enemy) {
  const start = briefing.map.starts.find((other) => other.team !== briefing.team);
  const goal = enemy ? enemy.at : [start.x * RANGE, start.y * RANGE];
  const length = Math.max(0, distance(unit.at, goal) - 5 * RANGE);
  return { legs: [{ type: "turn", heading: bearing(unit.at, goal) }, { type: "forward", length }] };
}

function fire(unit, enemy) {
  const shots = [];
  const seen = enemy?.sighting?.by.includes(unit.id);
  if (!seen || offNose(unit, enemy.at) >= briefing.rules.fire.arc) return { shots };
  const apart = distance(unit.at, enemy.at) / RANGE;
  let energy = unit.energy;
  unit.mounts.forEach((mount, index) => {
    const weapon = briefing.rules.weapons[mount.weapon];
    const ready = mount.points && (mount.rounds || !weapon.rounds) && weapon.energy <= energy;
    if (ready && weapon.min_range <= apart && apart <= weapon.max_range) {
      shots.push({ mount: index, target: enemy.id });
      energy -= weapon.energy;
    }
  });
  return { shots };
}

require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const view = JSON.parse(line);
  briefing = view.briefing ?? briefing;
  const enemies = view.contacts.filter((contact) => !contact.age && !contact.altitude);
  const tanks = view.units.filter((unit) => unit.design.hull === "tank");
  const units = tanks.map((unit) => {
    const [enemy] = enemies.sort((a, b) => distance(unit.at, a.at) - distance(unit.at, b.at));
    return { unit: unit.id, ...(view.phase === "motion" ? move : fire)(unit, enemy) };
  });
  console.log(JSON.stringify({ units }));
});
