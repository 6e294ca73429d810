// Building elements, and the page's wording. Text from a program only ever becomes a text node.
'use strict';

function fill(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes))
        if (value !== undefined)
            node.setAttribute(name, value);
    node.append(...children.flat().filter(child => child || child === 0));
    return node;
}

function html(name, attributes = {}, ...children) {
    return fill(document.createElement(name), attributes, children);
}

function svg(name, attributes = {}, ...children) {
    const node = document.createElementNS('http://www.w3.org/2000/svg', name);
    return fill(node, attributes, children);
}

function classes(flags) {
    return Object.keys(flags).filter(name => flags[name]).join(' ');
}

function shorten(text, length) {
    const characters = [...text];
    return characters.length > length ? characters.slice(0, length - 1).join('') + '…' : text;
}

function durationText(nanoseconds) {
    const [unit, size] =
        [['s', 1e9], ['ms', 1e6]].find(([, size]) => nanoseconds >= size) ?? ['µs', 1e3];
    const number = nanoseconds / size;
    return `${number.toFixed(number < 10 ? 1 : 0)} ${unit}`;
}

function rankText(rank) {
    return rank === 'any' ? 'any rank' : `rank ${rank}`;
}

// Of ascending ranks.
function ranksText(ranks) {
    if (ranks.length === 1)
        return rankText(ranks[0]);
    if (ranks.at(-1) - ranks[0] === ranks.length - 1 && ranks.length > 2)
        return `ranks ${ranks[0]} to ${ranks.at(-1)}`;
    const stride = ranks[1] - ranks[0];
    if (ranks.length > 4 && ranks.every((rank, i) => rank === ranks[0] + i * stride))
        return `ranks ${ranks[0]}, ${ranks[1]}, … ${ranks.at(-1)}`;
    if (ranks.length > 6)
        return `ranks ${ranks.slice(0, 4).join(', ')} and ${ranks.length - 4} more`;
    return `ranks ${ranks.slice(0, -1).join(', ')} and ${ranks.at(-1)}`;
}

function placeText(entry, place) {
    return `${entry.files[place[0]].name}:${place[1]}`;
}

// Without the folders, if that leaves no doubt.
function shortPlaceText(entry, place) {
    const names = entry.files.map(file => file.name.split('/').at(-1));
    return new Set(names).size < names.length ? placeText(entry, place)
                                              : `${names[place[0]]}:${place[1]}`;
}

function isSamePlace(a, b) {
    return Boolean(a && b) && a.every((number, i) => number === b[i]);
}

function callOf(event) {
    while (event && event.kind !== 'call')
        event = event.cause;
    return event;
}

function callName(event) {
    return callOf(event)?.text ?? 'a call';
}

function bracketed(text) {
    return text ? ` (${text})` : '';
}

// What the rank does, as the end of a sentence; or nothing.
function deedText(event) {
    switch (event.kind) {
    case 'call':
        return `calls ${event.text}`;
    case 'return':
        return `returns from ${callName(event)}` +
               (event.time > event.cause?.time
                    ? ` after ${durationText(event.time - event.cause.time)}`
                    : '');
    case 'send':
        return `sends to ${rankText(event.peer)}${bracketed(event.text)}`;
    case 'receive':
        return `asks for a message from ${rankText(event.peer)}${bracketed(event.text)}`;
    case 'match':
        return `gets the message of ${rankText(event.peer)}${bracketed(event.partner?.text)}` +
               (event.cause?.peer === 'any' ? ' through its wildcard' : '');
    case 'probe':
        return `sees the message of ${rankText(event.peer)}${bracketed(event.partner?.text)}`;
    case 'join':
        return 'joins the collective' +
               (event.peer === undefined ? '' : ` with root ${event.peer}`) + bracketed(event.text);
    case 'buffer':
        return event.cause.kind === 'send' ? 'may go on, since the library buffers its message'
                                           : 'may go on before the others have joined';
    case 'access':
        return `accesses the memory of ${rankText(event.peer)}${bracketed(event.text)}`;
    case 'note':
        return event.number ? `goes through ${event.text}` : `— ${event.text}`;
    case 'print':
        return `prints “${event.text}”`;
    case 'enter':
        return `enters “${event.text}”`;
    case 'leave':
        return `leaves “${event.cause?.text ?? ''}”`;
    case 'value':
        return `shows ${event.text}`;
    case 'end':
        return 'ends';
    case 'fail':
        return `ends the job${bracketed(event.text)}`;
    default:
        return '';
    }
}

function waitText(wait) {
    const peer = wait.event?.peer === 'any' ? 'any' : wait.peer;
    return peer === undefined   ? 'waits'
           : peer === wait.rank ? 'waits for itself'
                                : `waits for ${rankText(peer)}`;
}

function stepText(entry, step) {
    if (step.isLast)
        return entry.group ? `The fault: ${entry.heading}` : entry.heading;
    if (step.round)
        return `All members have joined ${callName(step.round.joins[0])}.`;
    if (step.events.length === 0)
        return 'All ranks start.';
    const first = step.events[0];
    const deeds = step.events.map(deedText).filter(Boolean).join(', ') || 'goes on';
    const thread = first.thread ? `, in thread ${first.thread},` : '';
    const place = step.place ? `${shortPlaceText(entry, step.place)}: ` : '';
    return `${place}${rankText(first.rank)}${thread} ${deeds}.`;
}

function inputsText(inputs) {
    return [
        inputs.arguments.length > 0 && `arguments: ${inputs.arguments.join(' ')}`,
        ...inputs.environment,
        inputs.typed && `standard input: ${inputs.typed.trim().replaceAll('\n', ' ')}`,
        ...inputs.others,
    ].filter(Boolean)
        .join('; ');
}
