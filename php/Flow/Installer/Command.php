<?php

declare(strict_types=1);

namespace Flow\Installer;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\RuntimeException;

/**
 * The command line of bin/flow-native.
 *
 * @internal
 */
final class Command
{
    private const USAGE = <<<'TEXT'
        Usage: flow-native install [options]
               flow-native doctor

        install  Builds the extension for the PHP that runs this command, and enables it.
          --features=LIST       Builds only these of excel,object-stores,spark, or none. The default is all.
          --prebuilt=PATH       Takes this prebuilt file, or the one that fits in this directory.
          --extension-dir=PATH  Installs there, and not in PHP's extension_dir.
          --no-enable           Prints the line for php.ini, and writes no ini file.

        doctor   Says which backend is in use, why, and with which features. Exits with 1 unless it is the native one.

        TEXT;

    /**
     * @param list<string> $arguments
     *
     * @return int the exit status
     */
    public static function run(array $arguments): int
    {
        if (array_intersect($arguments, ['--help', '-h']) !== [] || $arguments === ['help']) {
            echo self::USAGE;

            return 0;
        }

        if (!function_exists('proc_open') || (string) ini_get('open_basedir') !== '') {
            fwrite(
                STDERR,
                "This command starts programs and reads PHP's own files, which php.ini forbids. Run it as:\n",
            );
            fwrite(STDERR, "php -d disable_functions= -d open_basedir= vendor/bin/flow-native\n");

            return 1;
        }

        try {
            return match ($command = array_shift($arguments)) {
                'install' => self::install($arguments),
                'doctor' => self::doctor($arguments),
                null => throw new InvalidArgumentException('Name a command.'),
                default => throw new InvalidArgumentException("There is no command \"{$command}\"."),
            };
        } catch (InvalidArgumentException $misuse) {
            fwrite(STDERR, "{$misuse->getMessage()}\n\n" . self::USAGE);

            return 2;
        } catch (RuntimeException $failure) {
            fwrite(STDERR, "{$failure->getMessage()}\n");

            return 1;
        }
    }

    /** @param list<string> $arguments */
    private static function install(array $arguments): int
    {
        $values = ['--features' => null, '--prebuilt' => null, '--extension-dir' => null];
        $enables = true;

        while (($argument = array_shift($arguments)) !== null) {
            $parts = explode('=', $argument, 2);

            if ($argument === '--no-enable') {
                $enables = false;
            } elseif (array_key_exists($parts[0], $values)) {
                $value = $parts[1] ?? array_shift($arguments) ?? '';
                $wanted = $parts[0] === '--features' ? 'a list, all or none' : 'a path';
                $values[$parts[0]] = $value === '' || str_starts_with($value, '--')
                    ? throw new InvalidArgumentException("{$parts[0]} needs {$wanted}.")
                    : $value;
            } else {
                throw new InvalidArgumentException("install has no option \"{$argument}\".");
            }
        }

        if ($values['--features'] !== null && $values['--prebuilt'] !== null) {
            throw new InvalidArgumentException(
                'A prebuilt file has its features already. Leave out one of the options.',
            );
        }

        $features = Features::parse($values['--features'] ?? 'all');

        if (PHP_OS_FAMILY === 'Windows') {
            throw new RuntimeException('The extension does not build on Windows. The library works without it.');
        }

        $install = new Install($values['--extension-dir'], $enables);
        $values['--prebuilt'] === null
            ? $install->fromSource($features)
            : $install->fromPrebuilt($values['--prebuilt']);

        return 0;
    }

    /** @param list<string> $arguments */
    private static function doctor(array $arguments): int
    {
        if ($arguments !== []) {
            throw new InvalidArgumentException("doctor has no option \"{$arguments[0]}\".");
        }

        return Doctor::examine() ? 0 : 1;
    }
}
