<?php

declare(strict_types=1);

namespace Flow\Installer;

/**
 * What the ini files of the running PHP say about the extension.
 *
 * @internal
 */
final class Ini
{
    /** The name is in double quotes, where a backslash escapes, or else ends at a comment. */
    private const LINE = <<<'REGEX'
        ~^\h*extension\h*=\h*(?|"((?:.*/)?(?:lib)?flow_php[^/"]*)"|'?((?:[^\n;]*/)?(?:lib)?flow_php[^\s/;']*))~mi
        REGEX;

    /** @return array<string, string> for each ini file that loads the extension, the path that it loads */
    public static function entries(): array
    {
        $entries = [];

        foreach (self::files() as $file) {
            $line = [];

            if (preg_match(self::LINE, Files::read($file), $line) === 1) {
                $entries[$file] = self::resolve(strtr($line[1], ['\\"' => '"', '\\$' => '$', '\\\\' => '\\']));
            }
        }

        return $entries;
    }

    public static function extensionDirectory(): string
    {
        return self::directory((string) ini_get('extension_dir'));
    }

    /** The last of the directories in which PHP reads every ini file, if there is one. */
    public static function scanDirectory(): ?string
    {
        $setting = getenv('PHP_INI_SCAN_DIR');
        $directories = explode(PATH_SEPARATOR, (string) $setting);
        $last = end($directories);
        // In the variable, an empty item stands for the built-in directory, but an empty whole for none.
        $directory = $last === '' && $setting !== '' ? PHP_CONFIG_FILE_SCAN_DIR : $last;

        return $directory === '' ? null : self::directory($directory);
    }

    /** The php.ini that is loaded, or else where PHP looks for one. */
    public static function mainFile(): string
    {
        $file = php_ini_loaded_file();

        return $file === false ? self::directory(PHP_CONFIG_FILE_PATH) . '/php.ini' : $file;
    }

    /** The line that loads a file. */
    public static function line(string $file): string
    {
        $directory = self::extensionDirectory();
        $isFoundByName = str_starts_with($directory, '/') && realpath($directory) === realpath(dirname($file));

        return 'extension=' . ($isFoundByName ? basename($file) : self::quote($file));
    }

    public static function quote(string $value): string
    {
        return '"' . addcslashes($value, '"\\$') . '"';
    }

    /** @return list<string> */
    private static function files(): array
    {
        $files = [(string) php_ini_loaded_file(), ...explode(",\n", trim((string) php_ini_scanned_files()))];

        return array_values(array_filter($files, is_file(...)));
    }

    /** conda moves its PHP by overwriting the built-in paths, which leaves them padded with null bytes. */
    private static function directory(string $setting): string
    {
        return rtrim($setting, "/\0");
    }

    private static function resolve(string $name): string
    {
        return str_contains($name, '/')
            ? $name
            : self::extensionDirectory() . "/{$name}" . (str_ends_with($name, '.so') ? '' : '.so');
    }
}
