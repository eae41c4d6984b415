package dev.dovetail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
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
        PrintStream out = new PrintStream(terminal.out(), true, UTF_8);
        out.println(arguments.load(terminal).explain().stripTrailing());
        return out.checkError() ? Main.MISTAKE : 0;
    }
}
