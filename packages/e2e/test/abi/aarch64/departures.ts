export const AAPCS64_DEPARTURES = [];
