<?php

declare(strict_types=1);

namespace Flow\Tests\Functions;

use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Functions\ArraySort\Sort;

use function Flow\ETL\DSL\array_exists;
use function Flow\ETL\DSL\array_get;
use function Flow\ETL\DSL\array_get_collection;
use function Flow\ETL\DSL\array_get_collection_first;
use function Flow\ETL\DSL\array_key_rename;
use function Flow\ETL\DSL\array_keys_style_convert;
use function Flow\ETL\DSL\array_merge;
use function Flow\ETL\DSL\array_merge_collection;
use function Flow\ETL\DSL\array_reverse;
use function Flow\ETL\DSL\array_sort;
use function Flow\ETL\DSL\combine;
use function Flow\ETL\DSL\exists;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\list_ref;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\optional;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\split;
use function Flow\ETL\DSL\structure;
use function Flow\ETL\DSL\structure_get;
use function Flow\ETL\DSL\structure_get_collection;
use function Flow\ETL\DSL\structure_get_collection_first;
use function Flow\ETL\DSL\structure_ref;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_json;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_map;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_structure;

final class ArraysTest extends FamilyTestCase
{
    public function test_on_each_fails_at_the_row_that_holds_the_bad_item(): void
    {
        $frame = static fn() => self::flow()
            ->read(from_array([['n' => [1, 2]], ['n' => null], ['n' => [4]], ['n' => [5, 0]]]))
            ->withColumn('n', ref('n')->onEach(lit(4)->divide(ref('element'))));

        self::assertSame([[4.0, 2.0], null, [1.0]], $frame()->fetch(3)->reduceToArray('n'));
        self::assertSame(3, self::assertFails(EvaluationException::class, 'zero', $frame()->fetch(...))->rowIndex);
    }

    public function test_shuffle_keeps_the_items(): void
    {
        self::assertEqualsCanonicalizing([1, 2, 3], self::resultsOf(ref('list')->arraySort(Sort::shuffle))[0]);
    }

    protected static function columns(): array
    {
        $address = type_structure(['zipCode' => type_string(), 'floor' => type_optional(type_integer())]);

        return [
            'nothing' => [type_optional(type_json()), null],
            'list' => [type_list(type_integer()), [3, 1, 2]],
            'map' => [type_map(type_string(), type_integer()), ['b' => 1, 'a.b' => 2]],
            'user' => [
                type_structure(['id' => type_integer(), 'homeAddress' => $address]),
                ['id' => 1, 'homeAddress' => ['zipCode' => '00-1', 'floor' => null]],
            ],
            'lines' => [
                type_list(type_structure(['sku' => type_string(), 'count' => type_integer()])),
                [['sku' => 'x', 'count' => 2], ['sku' => 'y', 'count' => 1]],
            ],
            'json' => [type_json(), '{"someKey":{"z":[2,1],"none":{}},"n":5}'],
            'scalar' => [type_json(), '5'],
        ];
    }

    protected static function values(): iterable
    {
        yield [array_get(ref('user'), 'homeAddress.zipCode'), '00-1', 'string'];
        yield [structure_get(ref('user'), 'homeAddress.floor'), null, '?integer'];
        yield [ref('user')->arrayGet('?age'), null];
        yield [ref('lines')->arrayGet('1.sku'), 'y', 'string'];
        yield [ref('list')->arrayGet('?9'), null, '?integer'];
        yield [ref('map')->arrayGet('a\.b'), 2];
        yield [ref('json')->arrayGet('someKey.none'), '{}', '?json'];
        yield [ref('json')->arrayGet('someKey.z')->cast(type_list(type_integer())), [2, 1]];
        yield [structure(['doc' => ref('json')])->arrayGet('doc.n'), '5'];
        yield [array_exists(ref('json'), 'someKey.z.1'), true];
        yield [ref('user')->arrayPathExists('homeAddress.floor'), true];
        yield [ref('user')->arrayPathExists('id.x'), false];
        yield [ref('user')->arrayGet('age')->exists(), false, 'boolean'];
        yield [exists(ref('map')->arrayGet('b')), true];
        yield [
            array_get_collection(ref('lines'), ['sku', 'x']),
            [['sku' => 'x', 'x' => null], ['sku' => 'y', 'x' => null]],
        ];
        yield [structure_get_collection(ref('lines'), split('sku', ',')), '[{"sku":"x"},{"sku":"y"}]'];
        yield [
            ref('lines')->arrayGetCollection(lit(['count'])),
            [['count' => 2], ['count' => 1]],
            'list<structure{count: integer}>',
        ];
        yield [array_get_collection_first(ref('lines'), 'count'), ['count' => 2]];
        yield [structure_get_collection_first(lit([]), 'count'), null];
        yield [structure_ref('user')->select(ref('id')->as('key')), ['key' => 1], 'structure{key: integer}'];
        yield [list_ref('lines')->select('sku'), [['sku' => 'x'], ['sku' => 'y']]];

        yield [ref('list')->size(), 3];
        yield [ref('json')->size(), 2];
        yield [ref('list')->isEmpty(), false];
        yield [ref('list')->contains(2), true];
        yield [ref('list')->contains('2'), false];
        yield [
            structure(['a' => ref('int'), 'b' => ref('nothing')]),
            ['a' => 7, 'b' => null],
            'structure{a: integer, b: ?json}',
        ];
        yield [ref('user')->arrayKeys(), ['id', 'homeAddress'], 'list<string>'];
        yield [ref('list')->arrayKeys(), [0, 1, 2]];
        yield [ref('map')->arrayValues(), [1, 2], 'list<integer>'];
        yield [ref('user')->arrayValues(), '[1,{"zipCode":"00-1","floor":null}]', 'json'];
        yield [ref('list')->arrayFilter(3), [1, 2]];
        yield [ref('user')->arrayGet('homeAddress')->arrayFilter(null), '{"zipCode":"00-1"}'];
        yield [ref('map')->arrayKeep(2), ['a.b' => 2]];
        yield [combine(['x', 'y', 'z'], ref('list')), ['x' => 3, 'y' => 1, 'z' => 2], 'map<string, integer>'];
        yield [array_merge(ref('list'), [0.5]), [3.0, 1.0, 2.0, 0.5], 'list<float>'];
        yield [ref('list')->arrayMerge([]), [3, 1, 2]];
        yield [ref('map')->arrayMerge(['b' => 9]), ['b' => 9, 'a.b' => 2], 'map<string, integer>'];
        yield [ref('lines')->arrayGet('0')->arrayMerge(['sku' => 5]), ['sku' => 5, 'count' => 2]];
        yield [ref('list')->arrayMerge(['x']), '[3,1,2,"x"]', 'json'];
        yield [array_merge_collection([[1], [2, 3]]), [1, 2, 3]];
        yield [ref('lines')->arrayMergeCollection(), ['sku' => 'y', 'count' => 1]];
        yield [array_reverse(ref('list')), [2, 1, 3]];
        yield [ref('list')->arrayReverse(true), [2 => 2, 1 => 1, 0 => 3]];
        yield [ref('lines')->arrayGet('0')->arrayReverse(), ['count' => 2, 'sku' => 'x']];

        yield [array_sort(ref('list')), [1, 2, 3], 'list<integer>'];
        yield [ref('list')->arraySort(Sort::arsort), [0 => 3, 2 => 2, 1 => 1]];
        yield [ref('map')->arraySort(Sort::rsort), [2, 1]];
        yield [ref('lines')->arraySort(Sort::ksort), [['count' => 2, 'sku' => 'x'], ['count' => 1, 'sku' => 'y']]];
        yield [ref('json')->arraySort(Sort::ksort), '{"n":5,"someKey":{"none":{},"z":[2,1]}}'];
        yield [lit([[2, 1]])->arraySort(recursive: false), [[2, 1]]];
        yield [lit([10, 9])->arraySort(flags: SORT_STRING), [10, 9]];
        yield [lit(['a10', 'a9'])->arraySort(Sort::natsort), [1 => 'a9', 0 => 'a10']];
        yield [
            array_key_rename(ref('user'), 'homeAddress.zipCode', 'zip'),
            ['id' => 1, 'homeAddress' => ['floor' => null, 'zip' => '00-1']],
        ];
        yield [array_key_rename(ref('lines'), '*.count', 'n'), [['sku' => 'x', 'n' => 2], ['sku' => 'y', 'n' => 1]]];
        yield [array_key_rename(ref('map'), 'b', 'c'), ['a.b' => 2, 'c' => 1]];
        yield [
            array_keys_style_convert(ref('user')),
            ['id' => 1, 'home_address' => ['zip_code' => '00-1', 'floor' => null]],
        ];
        yield [array_keys_style_convert(ref('json'), 'kebab'), '{"some-key":{"z":[2,1],"none":{}},"n":5}'];

        yield [ref('list')->onEach(ref('element')->multiply(2)), [6, 2, 4], 'list<integer>'];
        yield [ref('map')->onEach(ref('element')->cast('string')), ['b' => '1', 'a.b' => '2']];
        yield [ref('map')->onEach(ref('element'), false), [1, 2]];
        yield [ref('lines')->onEach(ref('element')->arrayGet('sku')->upper()), ['X', 'Y']];
        yield [ref('json')->onEach(optional(ref('element')->size())), '{"someKey":2,"n":null}'];
    }

    protected static function badValues(): iterable
    {
        yield [ref('list')->arrayGet('9'), 'There is no key "9"'];
        yield [ref('json')->arrayGet('n.x'), 'There is no key "x"'];
        yield [ref('scalar')->arrayKeys(), '5 is not an array'];
        yield [ref('scalar')->size(), '5 is not an array'];
        yield [ref('scalar')->onEach(ref('element')), '5 is not an array'];
        yield [ref('json')->arrayMergeCollection(), '5 is not an array'];
        yield [combine(['x'], ref('list')), '1 keys for 3 values'];
        yield [array_key_rename(ref('map'), 'b', 'a.b'), 'Two keys'];
        yield [array_key_rename(ref('map'), 'x', 'y'), 'no key "x"'];
        yield [array_keys_style_convert(lit(['aB' => 1, 'a_b' => 2])), 'Two keys'];
    }

    protected static function badPlans(): iterable
    {
        foreach (self::nullForNull() as $apply) {
            yield [static fn() => $apply(ref('int')), 'needs a list, a map, a structure or json'];
        }

        yield [static fn() => ref('user')->arrayGet('age'), 'has no field "age"'];
        yield [static fn() => ref('user')->arrayGet('id.x'), 'integer has no field "x"'];
        yield [static fn() => ref('user')->arrayGet(''), 'cannot be empty'];
        yield [static fn() => array_key_rename(ref('user'), 'age', 'x'), 'has no field "age"'];
        yield [static fn() => ref('list')->arrayGetCollection(['a']), 'Cannot pick keys from integer'];
        yield [static fn() => ref('list')->arrayMergeCollection(), 'a list of lists'];
        yield [static fn() => ref('list')->onEach(ref('int')), '"int"'];
        yield [static fn() => ref('lines')->onEach(ref('element')->expand()), 'cannot be used in onEach()'];
    }

    protected static function nullForNull(): iterable
    {
        foreach (['arrayKeys', 'arrayValues', 'arrayMergeCollection', 'arrayReverse', 'arraySort'] as $method) {
            yield static fn($null) => $null->{$method}();
        }

        foreach (['arrayGet', 'arrayGetCollectionFirst', 'arrayPathExists', 'arrayFilter', 'arrayKeep'] as $method) {
            yield static fn($null) => $null->{$method}('a');
        }

        yield static fn($null) => $null->arrayGetCollection(['a']);
        yield static fn($null) => $null->arrayMerge([1]);
        yield static fn($null) => $null->onEach(ref('element'));
        yield static fn($null) => combine($null, [1]);
        yield static fn($null) => array_key_rename($null, 'a', 'b');
        yield static fn($null) => array_keys_style_convert($null);
    }
}
