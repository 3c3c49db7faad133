// As through-library.js, in a process that asks to be tuned.
import "rucc/short-lived";
import "./through-library.js";
