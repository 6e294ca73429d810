// Starts `spmd lsp` for C and C++ documents, and again when its settings change.
'use strict';

const vscode = require('vscode');
const {LanguageClient} = require('vscode-languageclient/node');

const documentSelector =
    ['c', 'cpp'].flatMap(language => ['file', 'untitled'].map(scheme => ({language, scheme})));

let client;

async function start() {
    const settings = vscode.workspace.getConfiguration('spmd');
    const server = {command: settings.get('path'), args: ['lsp', ...settings.get('arguments')]};
    client = new LanguageClient('spmd', 'SPMDClang', server, {documentSelector});
    await client.start();
}

async function stop() {
    if (client?.isRunning())
        await client.dispose();
}

exports.activate = context => {
    // The client itself tells the user why it could not start; a new setting may cure that.
    const ignore = () => {};
    let latest = start().catch(ignore);
    context.subscriptions.push(vscode.workspace.onDidChangeConfiguration(event => {
        if (event.affectsConfiguration('spmd'))
            latest = latest.then(stop).then(start).catch(ignore);
    }));
};

exports.deactivate = stop;
