package dev.dovetail.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "explain",
        description = "Shows a script's plan, and what each join would store for how long. Opens no table.")
final class ExplainCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    ScriptArguments arguments = new ScriptArguments();

    ExplainCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        return terminal.printResult(arguments.load(terminal).explain());
    }
}
