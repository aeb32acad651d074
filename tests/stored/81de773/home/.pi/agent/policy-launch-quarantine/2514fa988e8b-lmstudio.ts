export default function (pi) {}
