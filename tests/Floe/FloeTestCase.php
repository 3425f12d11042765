<?php

declare(strict_types=1);

namespace Flow\Tests\Floe;

use Flow\ETL\IO\Extractor;
use Flow\ETL\Values\Schema;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\DSL\from_array;
use function Flow\Floe\DSL\to_floe;

abstract class FloeTestCase extends FlowTestCase
{
    /** Written by the first release. It is never written again, since users keep files like it. */
    protected const GOLDEN = __DIR__ . '/every-type.floe';

    protected static function footer(string $bytes): array
    {
        $length = unpack('V', $bytes, strlen($bytes) - 8)[1];

        return json_decode(substr($bytes, -8 - $length, $length), true);
    }

    protected static function rows(Extractor $source): array
    {
        return self::flow()->read($source)->fetch()->toArray();
    }

    protected static function withFooter(string $bytes, array $footer): string
    {
        $json = json_encode($footer, depth: 2000);

        return (
            substr($bytes, 0, -13 - unpack('V', $bytes, strlen($bytes) - 8)[1])
            . "\x06"
            . pack('V', strlen($json) + 8)
            . $json
            . pack('V', strlen($json))
            . 'FLOE'
        );
    }

    /** @return string the path */
    protected function floe(string $name, array $rows, ?Schema $schema = null, mixed ...$settings): string
    {
        self::flow()
            ->read(from_array($rows, $schema))
            ->write(to_floe($this->path($name), ...$settings))
            ->run();

        return $this->path($name);
    }
}
