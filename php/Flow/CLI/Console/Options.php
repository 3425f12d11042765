<?php

declare(strict_types=1);

namespace Flow\CLI\Console;

use Symfony\Component\Console\Input\InputDefinition;
use Symfony\Component\Console\Input\InputInterface;
use Symfony\Component\Console\Input\InputOption;

/** @internal Declares options, and gives their values checked. One that the command lacks counts as not given. */
final class Options
{
    private const ANSWERS = [
        'true' => true,
        'yes' => true,
        'on' => true,
        '1' => true,
        'false' => false,
        'no' => false,
        'off' => false,
        '0' => false,
    ];

    public function __construct(
        private readonly InputInterface $input,
    ) {}

    /** It may have a value, as in `--input-csv-header=false`. */
    public static function switch(string $name, string $description): InputOption
    {
        return new InputOption($name, null, InputOption::VALUE_OPTIONAL, $description);
    }

    public static function value(string $name, string $description, ?string $shortcut = null): InputOption
    {
        return new InputOption($name, $shortcut, InputOption::VALUE_REQUIRED, $description);
    }

    public static function repeated(string $name, string $description): InputOption
    {
        return new InputOption($name, null, InputOption::VALUE_REQUIRED | InputOption::VALUE_IS_ARRAY, $description);
    }

    /**
     * Ties options to their values. Symfony would take the file after a switch for its value, and -1 for an option.
     *
     * @param list<string> $arguments
     * @return list<string>
     */
    public static function joined(array $arguments, InputDefinition $definition): array
    {
        $joined = [];

        while (($argument = array_shift($arguments)) !== null) {
            if ($argument === '--') {
                return [...$joined, $argument, ...$arguments];
            }

            $name = substr($argument, 2);
            $option = str_starts_with($argument, '--') && $definition->hasOption($name)
                ? $definition->getOption($name)
                : null;
            $next = $arguments[0] ?? '';
            $isSwitch = $option?->isValueOptional() === true;
            $takesNext = $isSwitch
                ? isset(self::ANSWERS[strtolower($next)])
                : $option !== null && preg_match('/^-\d+$/D', $next) === 1;
            $joined[] = match (true) {
                $takesNext => $argument . '=' . (string) array_shift($arguments),
                $isSwitch => "{$argument}=true",
                default => $argument,
            };
        }

        return $joined;
    }

    public function argument(string $name): string
    {
        return (string) $this->input->getArgument($name);
    }

    public function text(string $name): ?string
    {
        /** @var ?string */
        return $this->input->hasOption($name) ? $this->input->getOption($name) : null;
    }

    /** With `\t`, `\r` and `\n` for the characters that are hard to type in a shell. */
    public function characters(string $name): ?string
    {
        $text = $this->text($name);

        return $text === null ? null : strtr($text, ['\t' => "\t", '\r' => "\r", '\n' => "\n"]);
    }

    /** @return list<string> */
    public function all(string $name): array
    {
        /** @var list<string> */
        return $this->input->hasOption($name) ? $this->input->getOption($name) : [];
    }

    public function answer(string $name): ?bool
    {
        $text = $this->text($name);

        return $text === null
            ? null
            : self::ANSWERS[strtolower($text)] ?? throw new UsageException(
                "--{$name} takes true or false, but got \"{$text}\".",
            );
    }

    public function isOn(string $name): bool
    {
        return $this->answer($name) === true;
    }

    /** @param bool $takesAll whether -1 may stand for no bound */
    public function number(string $name, int $least = 0, bool $takesAll = false): ?int
    {
        $text = $this->text($name);

        if ($text === null) {
            return null;
        }

        return preg_match('/^\d{1,18}$/D', $text) === 1 && (int) $text >= $least || $takesAll && $text === '-1'
            ? (int) $text
            : throw new UsageException(sprintf(
                '--%s takes a whole number from %d up%s, but got "%s".',
                $name,
                $least,
                $takesAll ? ', or -1' : '',
                $text,
            ));
    }

    /** Null for -1. */
    public function bound(string $name, ?int $default, int $least = 0): ?int
    {
        $number = $this->number($name, $least, takesAll: true) ?? $default;

        return $number === -1 ? null : $number;
    }

    public function mayAsk(): bool
    {
        return stream_isatty(STDIN) && $this->input->getOption('no-interaction') !== true;
    }
}
