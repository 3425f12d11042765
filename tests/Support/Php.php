<?php

declare(strict_types=1);

namespace Flow\Tests\Support;

use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Column\RustBackend;

/** The PHP, the extension and the backend of this test run, which the processes that it starts share. */
final class Php
{
    public static function backend(): Backend
    {
        return getenv('FLOW_TEST_BACKEND') === 'rust' ? new RustBackend() : new PhpBackend();
    }

    /**
     * @param array<string, string> $settings for php.ini
     *
     * @return list<string> a command, to which the caller adds a script or `-r`
     */
    public static function command(bool $loadsExtension, array $settings = []): array
    {
        $settings += ['error_reporting' => '-1'] + ($loadsExtension ? ['extension' => self::extension()] : []);
        $command = [PHP_BINARY];

        foreach ($settings as $name => $value) {
            array_push($command, '-d', "{$name}={$value}");
        }

        return $command;
    }

    /** The build of the extension for this PHP. */
    public static function extension(): string
    {
        $file = (string) getenv('FLOW_TEST_EXTENSION');

        return $file === '' ? dirname(__DIR__, 2) . '/build/flow_php.so' : $file;
    }
}
