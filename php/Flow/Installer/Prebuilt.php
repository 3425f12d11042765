<?php

declare(strict_types=1);

namespace Flow\Installer;

use Flow\ETL\Foundation\Exception\RuntimeException;

/**
 * A build of the extension whose name says what it fits, with its checksum in a file beside it.
 *
 * @internal
 */
final class Prebuilt
{
    /** Of the one that fits this package and the running PHP. */
    public static function name(): string
    {
        return 'flow_php-' . Package::version() . '-' . Package::platform() . '.so';
    }

    /** @return string the path of the copy */
    public static function save(string $build, string $directory): string
    {
        $content = Files::read($build);
        $file = Files::createDirectory($directory) . '/' . self::name();

        Files::write($file, $content);
        // The format of sha256sum.
        Files::write("{$file}.sha256", hash('sha256', $content) . '  ' . self::name() . "\n");

        return $file;
    }

    /**
     * @param string $place the file, or a directory that holds it
     *
     * @return string the absolute path of a file that has the right name and checksum
     */
    public static function find(string $place): string
    {
        $name = self::name();
        $file = is_dir($place) ? rtrim($place, '/') . "/{$name}" : $place;
        $wayOut = 'Leave out --prebuilt to build from source.';

        if (!is_file($file)) {
            throw new RuntimeException("There is no file {$file}. {$wayOut}");
        }

        if (basename($file) !== $name) {
            throw new RuntimeException("{$file} does not fit: this package and this PHP need {$name}. {$wayOut}");
        }

        if (!is_file("{$file}.sha256")) {
            throw new RuntimeException("The checksum is missing. Put {$name}.sha256 beside {$file}.");
        }

        if (strtok(Files::read("{$file}.sha256"), " \r\n") !== hash('sha256', Files::read($file))) {
            throw new RuntimeException("{$file} does not match its checksum. Fetch both files again.");
        }

        return (string) realpath($file);
    }
}
