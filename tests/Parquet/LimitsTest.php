<?php

declare(strict_types=1);

namespace Flow\Tests\Parquet;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\InvalidFileFormatException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;

final class LimitsTest extends ParquetTestCase
{
    public static function limits(): iterable
    {
        yield 'columns' => ['withMaxColumns', 2, 3];
        yield 'depth' => ['withMaxDepth', 2, 3];
        yield 'footer' => ['withMaxFooterBytes', 100, 10_000];
        yield 'page' => ['withMaxPageBytes', 1000, 100_000];
    }

    /** @dataProvider limits */
    #[DataProvider('limits')]
    public function test_refusal_names_the_method_that_lifts_it(string $method, int $tooLow, int $enough): void
    {
        $rows = [['id' => 1, 'text' => str_repeat('x', 5000), 'cube' => [[[1]]]]];
        $path = $this->parquet('f', $rows);
        $casting = from_parquet($path)->withSchema(schema(str_schema('id'), str_schema('text')));

        foreach ([from_parquet($path), $casting] as $source) {
            self::assertFails(
                InvalidFileFormatException::class,
                [$path, $method],
                static fn() => self::rows($source->{$method}($tooLow)),
            );
        }

        self::assertSame($rows, self::rows(from_parquet($path)->{$method}($enough)));
        self::assertFails(InvalidArgumentException::class, $method, static fn() => from_parquet($path)->{$method}(0));
    }

    public function test_deepest_limit_can_be_read(): void
    {
        $source = from_parquet($this->file('f.parquet', HandMade::nested(256)))->withMaxDepth(256);

        self::assertSame([], self::rows($source));
        self::assertFails(InvalidArgumentException::class, 'from 1 to 256', static fn() => $source->withMaxDepth(257));
    }
}
