<?php

declare(strict_types=1);

namespace Flow\Tests\Hosts;

use Flow\ETL\Foundation\Exception\Exception;
use Flow\Tests\Support\Confined;
use Flow\Tests\Support\Formats;

use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\ref;

/** Each prints a count of rows, or the error. */
final class BasedirJobs
{
    /** @param list<string> $paths */
    public static function read(string $format, array $paths): void
    {
        foreach ($paths as $path) {
            self::report(static fn() => Confined::flow()->read(Formats::all()[$format]->from($path))->fetch()->count());
        }
    }

    /** @param list<string> $paths */
    public static function write(string $format, array $paths): void
    {
        foreach ($paths as $path) {
            $frame = Confined::flow()
                ->read(from_array([['id' => 1]]))
                ->write(Formats::all()[$format]->to($path));
            self::report(static fn() => $frame->fetch()->count());
        }
    }

    public static function sort(): void
    {
        foreach ([10, 100_000] as $count) {
            $frame = Confined::flow(config_builder()->maxMemory('256K'))
                ->read(from_array(array_map(static fn(int $id): array => ['id' => $id], range(1, $count))))
                ->sortBy([ref('id')->desc()]);
            self::report(static fn() => $frame->fetch()->count());
        }
    }

    private static function report(callable $action): void
    {
        try {
            echo $action(), "\n";
        } catch (Exception $failure) {
            echo $failure->getMessage(), "\n";
        }
    }
}
