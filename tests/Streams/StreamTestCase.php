<?php

declare(strict_types=1);

namespace Flow\Tests\Streams;

use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Loader;
use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Support\Php;

use function Flow\ETL\DSL\from_array;

abstract class StreamTestCase extends FlowTestCase
{
    protected const ROWS = [['id' => 1, 'name' => 'Zoë'], ['id' => 2, 'name' => 'a,b']];
    protected const CSV = "id,name\n1,Zoë\n2,\"a,b\"\n";

    protected static function rows(Extractor $source): array
    {
        return self::flow()->read($source)->fetch()->toArray();
    }

    protected static function write(Loader $loader, array $rows = self::ROWS): void
    {
        self::flow()->read(from_array($rows))->write($loader)->run();
    }

    /** Ids from 1, with text that packs badly, so that even an archive of it spans many blocks. */
    protected static function longCsv(int $rows): string
    {
        $text = "id,name\n";

        for ($id = 1; $id <= $rows; $id++) {
            $text .= "{$id},é" . md5((string) $id) . "\n";
        }

        return $text;
    }

    /** @return resource that holds the text and cannot seek */
    protected function pipe(string $text): mixed
    {
        return popen('cat ' . escapeshellarg($this->file(uniqid('piped-'), $text)) . ' 2>/dev/null', 'r');
    }

    /** Runs code in a new process with `$flow` on this test's backend, and returns what it printed. */
    protected static function script(string $code, string $input = 'true', string $memory = '128M'): string
    {
        $root = dirname(__DIR__, 2);
        $command = [
            PHP_BINARY,
            ...(extension_loaded('flow_php') ? ['-d', 'extension=' . Php::extension()] : []),
            ...['-d', "memory_limit={$memory}", '-r'],
            sprintf(
                'use function Flow\ETL\Adapter\CSV\{from_csv, to_csv}; use Flow\ETL\DSL as F; require %s;'
                . '$flow = F\data_frame(F\config_builder()->threads(2)->backend(new \%s())); %s',
                var_export("{$root}/vendor/autoload.php", true),
                self::backend()::class,
                $code,
            ),
        ];

        return (string) shell_exec("{$input} | " . implode(' ', array_map(escapeshellarg(...), $command)) . ' 2>&1');
    }
}
