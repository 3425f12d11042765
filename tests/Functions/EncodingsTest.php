<?php

declare(strict_types=1);

namespace Flow\Tests\Functions;

use DateTimeImmutable;
use Flow\ETL\Functions\Between\Boundary;
use Flow\ETL\Functions\String\StringStyles;

use function Flow\ETL\DSL\enum_name;
use function Flow\ETL\DSL\enum_value;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\hash;
use function Flow\ETL\DSL\hash_algorithm;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\random_string;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\row_hash;
use function Flow\ETL\DSL\ulid;
use function Flow\ETL\DSL\uuid_v4;
use function Flow\ETL\DSL\uuid_v7;
use function Flow\Types\DSL\type_enum;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_null;
use function Flow\Types\DSL\type_string;

final class EncodingsTest extends FamilyTestCase
{
    public function test_generated_ids_have_their_form_and_differ(): void
    {
        $uuid = '-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/';
        $cases = [
            [uuid_v4(), '/^[0-9a-f-]{14}4[0-9a-f]{3}' . $uuid],
            [uuid_v7(new DateTimeImmutable('2022-02-22 19:22:22 UTC')), '/^017f22e2-79b0-7[0-9a-f]{3}' . $uuid],
            [ulid(), '/^0[0-9A-HJKMNP-TV-Z]{25}$/'],
            [random_string(31), '/^[0-9a-f]{31}$/'],
        ];

        foreach ($cases as [$function, $pattern]) {
            [$first, $second] = self::flow()
                ->read(from_array([['n' => 1], ['n' => 2]]))
                ->withColumn('id', $function)
                ->fetch()
                ->reduceToArray('id');

            self::assertMatchesRegularExpression($pattern, (string) $first);
            self::assertNotSame((string) $first, (string) $second);
        }
    }

    protected static function columns(): array
    {
        return [
            'nothing' => [type_null(), null],
            'style' => [type_enum(StringStyles::class), StringStyles::SNAKE],
            'text' => [type_string(), 'é/'],
            'broken' => [type_string(), "\xff"],
            'list' => [type_list(type_integer()), [1]],
        ];
    }

    protected static function values(): iterable
    {
        yield [enum_name(ref('style')), 'SNAKE'];
        yield [enum_value(ref('style')), 'snake', 'string'];
        yield [ref('int')->literal('x'), 'x'];
        yield [hash(ref('int')), \hash('xxh128', '7'), 'string'];
        yield [ref('yes')->hash('md5'), md5('1')];
        yield [ref('list')->hash(hash_algorithm('sha1', true)), sha1(serialize([1]), true)];
        yield [row_hash(lit('a'), lit('bc'))->equals(row_hash(lit('ab'), lit('c'))), false];
        yield [row_hash(ref('int'), ref('nothing'))->equals(row_hash(lit(7), lit(null))), true, 'boolean'];
        yield [ulid('01arz3ndektsv4rrffq69g5fav'), '01ARZ3NDEKTSV4RRFFQ69G5FAV'];
        yield [random_string(0), ''];
        yield [ref('list')->jsonEncode(), '[1]', 'json'];
        yield [ref('text')->jsonEncode(JSON_UNESCAPED_UNICODE), '"é\/"', '?string'];
        yield [lit([new DateTimeImmutable('2024-01-02 UTC')])->jsonEncode(), '["2024-01-02T00:00:00+00:00"]'];
        yield [ref('broken')->jsonEncode(0), null];
        yield [lit('{"a": [1]}')->jsonDecode()->arrayGet('a'), '[1]'];
        yield [ref('text')->jsonDecode(0), null, '?json'];
        yield [lit('1e3')->isNumeric(), true];
        yield [ref('nothing')->isNumeric(), false, 'boolean'];
        yield [ref('text')->isNotNumeric(), true];
        yield [ref('int')->isType('string', type_integer()), true];
        yield [ref('list')->isType('array'), true];
        yield [ref('nothing')->isType('string'), false, 'boolean'];
    }

    protected static function badValues(): iterable
    {
        yield [ref('text')->jsonDecode(), 'not valid JSON'];
        yield [ref('broken')->jsonEncode(), 'Malformed UTF-8'];
        yield [ulid(ref('text')), 'is not a ULID'];
        yield [uuid_v7(new DateTimeImmutable('1960-01-01 UTC')), 'outside the years'];
        yield [random_string(-1), 'cannot be negative'];
    }

    protected static function badPlans(): iterable
    {
        yield [static fn() => ref('text')->enumName(), 'needs an enum'];
        yield [static fn() => enum_value(Boundary::INCLUSIVE), 'needs a backed enum'];
        yield [static fn() => ref('text')->hash('rot26'), 'no hash algorithm "rot26"'];
        yield [static fn() => ref('int')->jsonDecode(), 'needs text'];
        yield [static fn() => uuid_v7(ref('int')), 'needs a date or a datetime'];
    }

    protected static function nullForNull(): iterable
    {
        foreach (['enumName', 'enumValue', 'hash', 'jsonEncode', 'jsonDecode'] as $method) {
            yield static fn($null) => $null->{$method}();
        }

        yield uuid_v7(...);
        yield ulid(...);
        yield random_string(...);
    }
}
