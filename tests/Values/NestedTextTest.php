<?php

declare(strict_types=1);

namespace Flow\Tests\Values;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\Tests\Support\FlowTestCase;
use Flow\Types\Type;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\schema;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_json;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_map;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_structure;

final class NestedTextTest extends FlowTestCase
{
    public static function values(): iterable
    {
        yield 'long numbers in json' => [
            type_list(type_optional(type_json())),
            ['[12345678901234567890.10]', null],
            '[[12345678901234567890.10],null]',
        ];
        yield 'zero byte in a key of json' => [type_list(type_json()), ['{"\u0000k":1}'], '[{"\u0000k":1}]'];
        yield 'zero byte in a key of a map' => [type_map(type_string(), type_integer()), ["\0k" => 1], '{"\u0000k":1}'];
        yield 'zero byte in a field name' => [type_structure(["\0k" => type_integer()]), ["\0k" => 1], '{"\u0000k":1}'];
        yield 'floats' => [type_list(type_float()), [0.1 + 0.2, 1.0, 1e25], '[0.30000000000000004,1.0,1.0e+25]'];
        yield 'no fields' => [type_structure(), [], '{}'];
    }

    /** @dataProvider values */
    #[DataProvider('values')]
    public function test_a_nested_value_loses_nothing_in_a_csv_cell(Type $type, array $value, string $text): void
    {
        // @mago-expect lint:no-ini-set -- the text must not depend on this setting
        ini_set('serialize_precision', '5');

        try {
            self::assertSame($text, $this->cell($type, $value));
        } finally {
            ini_restore('serialize_precision');
        }
    }

    public function test_what_json_cannot_hold_is_refused(): void
    {
        self::assertFails(RuntimeException::class, 'list<float>', fn() => $this->cell(type_list(type_float()), [NAN]));
        self::assertFails(
            RuntimeException::class,
            'UTF-8',
            fn() => $this->cell(type_map(type_string(), type_integer()), ["\xff" => 1]),
        );
    }

    private function cell(Type $type, array $value): string
    {
        self::flow()
            ->read(from_array([['a' => $value]], schema(definition_from_type('a', $type))))
            ->write(to_csv($this->path('a.csv'), with_header: false))
            ->run();

        return str_getcsv(rtrim(file_get_contents($this->path('a.csv'))), escape: '')[0];
    }
}
