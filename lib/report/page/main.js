// SPDX-License-Identifier: MIT
document.body.append(Object.assign(document.createElement("pre"), { textContent: document.getElementById("profile-data")?.textContent }));
document.getElementById("unread")?.remove();
