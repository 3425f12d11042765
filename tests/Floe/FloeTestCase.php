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
    /** Neither is ever written again, since users keep files like them. */
    protected const VERSION_2 = __DIR__ . '/every-type.floe';
    protected const VERSION_3 = __DIR__ . '/every-type-3.floe';

    protected static function footer(string $bytes): array
    {
        $length = unpack('V', $bytes, strlen($bytes) - 8)[1];

        return json_decode(substr($bytes, -8 - $length, $bytes[4] === "\2" ? $length : $length - 4), true);
    }

    /** Puts bytes into the first frame, and gives that a checksum to match. */
    protected static function withInFirstFrame(string $bytes, int $offset, string $new): string
    {
        $bytes = substr_replace($bytes, $new, $offset, strlen($new));
        $length = unpack('V', $bytes, 7)[1] - 4;

        return substr_replace($bytes, pack('V', crc32(substr($bytes, 11, $length))), 11 + $length, 4);
    }

    protected static function rows(Extractor $source): array
    {
        return self::flow()->read($source)->fetch()->toArray();
    }

    protected static function withFooter(string $bytes, array $footer): string
    {
        $json = json_encode($footer, depth: 2000);
        $json .= $bytes[4] === "\2" ? '' : pack('V', crc32(substr($bytes, 0, 6) . $json));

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
