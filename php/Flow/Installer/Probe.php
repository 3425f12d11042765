<?php

declare(strict_types=1);

namespace Flow\Installer;

use Flow\ETL\Values\Column\Extension;

/**
 * Tries the extension in a new process: PHP loads it only at its start, and a bad file can crash it.
 *
 * @internal
 */
final class Probe
{
    private const USABLE = 'usable';

    /** What PHP and the dynamic linker say about a file that was compiled against other headers. */
    private const OTHER_PHP = '/Module compiled with|undefined symbol|symbol not found/i';

    /** Why this PHP and this package cannot use the file, or null if they can. */
    public static function problemWithFile(string $file): ?string
    {
        // The quotes keep characters such as ( and ; from being read as ini syntax.
        return self::problem(['-n', '-d', 'extension=' . Ini::quote($file)]);
    }

    /** The same for the extension that the ini files load. */
    public static function problemAsConfigured(): ?string
    {
        return self::problem([]);
    }

    /** Runs in the new process. */
    public static function report(): void
    {
        $version = (string) phpversion('flow_php');
        $verdict = $version === Package::version()
            ? self::USABLE
            : "the flow_php extension is version {$version}, and the library is " . Package::version();

        echo "\n", Extension::problem() ?? $verdict;
    }

    /** @param list<string> $options */
    private static function problem(array $options): ?string
    {
        $process = Process::capture([
            PHP_BINARY,
            ...$options,
            ...['-d', 'display_errors=1', '-d', 'display_startup_errors=1', '-d', 'log_errors=0'],
            ...['-r', 'require $argv[1]; ' . self::class . '::report();', __DIR__ . '/autoload.php'],
        ]);
        $lines = array_filter(explode("\n", $process->output));
        $verdict = (string) array_pop($lines);
        $warnings = (string) preg_replace(
            ['/Warning: (PHP Startup: )?|\s+in Unknown on line 0/', '/\n/', '/ +/'],
            ['', '; ', ' '],
            implode("\n", $lines),
        );

        return match (true) {
            !$process->succeeded => 'PHP crashes with it',
            $verdict === self::USABLE => null,
            $warnings === '' => $verdict,
            preg_match(self::OTHER_PHP, $warnings) === 1 => "it was built for another PHP ({$warnings})",
            default => "PHP cannot load it ({$warnings})",
        };
    }
}
