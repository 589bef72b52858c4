// Stored decisions that no longer fit the page are neither used nor dropped until the reviewer says which.

function noticeButton(text, action) {
  return element("button", { onclick() { action(); openList(list); showNotices(); } }, text);
}

function foreignNotice() {
  return element("p", { className: "warning" },
    `This browser holds ${counted(foreignEdits.length, "decision")} from an earlier page of this name, which seems to have shown other data. They are not in the download. `,
    noticeButton("Use them here", () => settleForeignEdits(true)), " ",
    noticeButton("Forget them", () => settleForeignEdits(false)));
}

function vanishedNotice(name) {
  const isMeant = edit => edit.names.includes(name), count = [...edits.values()].filter(isMeant).length;
  const names = element("select", { ariaLabel: `The new name of ${name}` }, [...data.names, name].map(each => element("option", { value: each }, each)));
  return element("p", { className: "warning" },
    `“${name}” no longer exists, so ${counted(count, "decision")} for it ${count === 1 ? "is" : "are"} not in the download. `,
    noticeButton("Change them to", () => renameInEdits(name, names.value)), " ", names, " ",
    noticeButton("Forget them", () => forgetEdits(isMeant)));
}

function showNotices() {
  const vanished = new Set([...edits.values()].flatMap(vanishedNames));
  fill($("notices"), foreignEdits.length && foreignNotice(), [...vanished].map(vanishedNotice));
}
