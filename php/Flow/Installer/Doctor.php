<?php

declare(strict_types=1);

namespace Flow\Installer;

use Flow\ETL\Values\Column\Extension;

/**
 * The `doctor` command: which backend a job gets in this PHP, and why.
 *
 * @internal
 */
final class Doctor
{
    private const INSTALL = 'Run: vendor/bin/flow-native install';

    /** @return bool whether it is the native one */
    public static function examine(): bool
    {
        $problem = Extension::problem();

        self::row('Library', Package::version() . ' in ' . Package::root());
        self::row('PHP', PHP_VERSION . ' (' . Package::platform() . ') at ' . PHP_BINARY);
        self::row('Extension', Extension::isLoaded() ? (string) phpversion('flow_php') : 'not loaded');
        self::row('Backend', $problem === null ? 'RustBackend (native)' : 'PhpBackend (plain PHP)');

        if ($problem !== null) {
            [$reason, $remedy] = Extension::isLoaded() ? [$problem, self::INSTALL] : self::whyNotLoaded();

            self::row('Because', $reason);
            self::row('Remedy', $remedy);

            return false;
        }

        self::row('Features', Features::describe(Features::builtIn()));

        if (phpversion('flow_php') !== Package::version()) {
            self::row('Note', 'The extension is from another release. ' . self::INSTALL);
        }

        return true;
    }

    /** @return array{string, string} the reason and the remedy */
    private static function whyNotLoaded(): array
    {
        $entries = Ini::entries();
        $ini = array_key_first($entries);
        $file = $ini === null ? Ini::extensionDirectory() . '/flow_php.so' : $entries[$ini];

        if (!is_file($file)) {
            return [
                $ini === null
                    ? "the extension is not installed: no ini file loads it, and there is no {$file}"
                    : "{$ini} loads {$file}, which does not exist",
                self::INSTALL,
            ];
        }

        $problem = Probe::problemWithFile($file);

        return match (true) {
            $problem !== null => ["{$file} cannot be used: {$problem}", self::INSTALL],
            $ini === null => [
                "{$file} works, but no ini file loads it",
                'Add ' . Ini::line($file) . ' to ' . Ini::mainFile(),
            ],
            default => ["{$file} works, but its line in {$ini} has no effect", 'Look for a mistake above that line.'],
        };
    }

    private static function row(string $label, string $text): void
    {
        printf("%-11s%s\n", "{$label}:", $text);
    }
}
