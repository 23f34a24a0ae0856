import type { Busy } from "../client/protocol/index.ts";

interface Stacked {
  /** Its row within the lane, from 0. */
  tier: number;
  /** The rows that it and the bookings that overlap with it need. */
  tiers: number;
}

/** Bookings that overlap in one lane, as on two banks, share its height so that none hides another. */
export function stackOverlaps<T extends { busy: Busy }>(bookings: T[]): (T & Stacked)[] {
  const stacked = bookings.map((booking) => ({ ...booking, tier: 0, tiers: 1 }));
  const clusters = new Map<string, { ends: number[]; members: Stacked[] }>();
  for (const booking of stacked.toSorted((a, b) => a.busy.startNs - b.busy.startNs)) {
    const { lane, startNs, endNs } = booking.busy;
    const open = clusters.get(lane);
    const cluster = open?.ends.some((end) => end > startNs) ? open : { ends: [], members: [] };
    clusters.set(lane, cluster);
    const free = cluster.ends.findIndex((end) => end <= startNs);
    booking.tier = free < 0 ? cluster.ends.length : free;
    cluster.ends[booking.tier] = endNs;
    cluster.members.push(booking);
    for (const member of cluster.members) member.tiers = cluster.ends.length;
  }
  return stacked;
}
