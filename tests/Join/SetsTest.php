<?php

declare(strict_types=1);

namespace Flow\Tests\Join;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Planning\Logical\Stage;
use Flow\ETL\Values\Schema;
use Flow\Tests\Parity\User\SameRightSide;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\from_all;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_data_frame;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\skip_rows_handler;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\to_array;
use function Flow\ETL\DSL\to_transformation;
use function Flow\ETL\DSL\union;

final class SetsTest extends FlowTestCase
{
    public function test_several_frames_are_taken_in_turn(): void
    {
        [$a, $b, $c] = array_map(
            static fn(array $ids) => self::flow()
                ->read(from_array(array_map(static fn(int $id) => ['id' => $id], $ids))),
            [[1, 2, 3, 4], [2, 3], [3, 4]],
        );

        self::assertSame([1, 2, 3, 4, 2, 3, 3, 4], $a->union($b, $c)->fetch()->reduceToArray('id'));
        self::assertSame([1, 2, 3, 4, 2, 3, 3, 4], $a->unionByName($b, $c)->fetch()->reduceToArray('id'));
        self::assertSame([1], $a->except($b, $c)->fetch()->reduceToArray('id'));
        self::assertSame([3], $a->intersect($b, $c)->fetch()->reduceToArray('id'));
    }

    public function test_each_verb_gives_its_rows_in_order_of_first_appearance(): void
    {
        $first = self::pairs([[2, 'b'], [null, 'n'], [1, 'a'], [2, 'b'], [null, null], [1, null], [null, 'n']]);
        $second = self::pairs([[null, 'n'], [1, 'x'], [2, 'b'], [null, 'n']]);

        self::assertSame([...self::rows($first), ...self::rows($second)], self::rows($first->union($second)));
        self::assertSame([[1, 'a'], [null, null], [1, null]], self::rows($first->except($second)));
        self::assertSame([[2, 'b'], [null, 'n']], self::rows($first->intersect($second)));
        self::assertSame([[2, 'b'], [null, 'n'], [1, 'a'], [null, null], [1, null]], self::rows($first->distinct()));
        self::assertSame([], self::rows($first->except($first)));
    }

    public function test_null_equals_null_among_sparse_integers(): void
    {
        $sparse = self::frame([['n' => 1000], ['n' => null], ['n' => 1100], ['n' => 1200]]);
        $probes = self::frame([['n' => 7], ['n' => 8], ['n' => 9], ['n' => 10], ['n' => null], ['n' => 0]]);

        self::assertSame([[null]], self::rows($probes->intersect($sparse)));
    }

    public function test_dropping_columns_afterwards_changes_no_comparison(): void
    {
        [$first, $second] = [self::pairs([[1, 'a'], [1, 'b'], [2, 'c']]), self::pairs([[1, 'z'], [2, 'c']])];

        self::assertSame([[1], [1]], self::rows($first->except($second)->select('n')));
        self::assertSame(3, $first->distinct()->count());
    }

    public function test_columns_match_by_position_unless_that_would_mix_them_up(): void
    {
        $first = self::pairs([[1, 'a']]);

        self::assertSame(
            [['n' => 1, 'text' => 'a'], ['n' => 2, 'text' => 'b']],
            $first
                ->union(self::frame([['id' => 2, 'name' => 'b']]))
                ->fetch()
                ->toArray(),
        );
        self::assertFails(
            InvalidArgumentException::class,
            ['union()', '(n, text)', '(text, n)', 'unionByName()'],
            $first->union($first->select('text', 'n'))->schema(...),
        );
        self::assertFails(
            InvalidArgumentException::class,
            ['except()', '(n)', 'select()'],
            $first->except($first->select('n'))->schema(...),
        );
    }

    public function test_union_by_name_fills_in_what_a_frame_lacks(): void
    {
        $united = self::frame([['id' => 1, 'a' => 'x']])->unionByName(self::frame([['b' => true, 'id' => 2]]));

        self::assertSame(
            [['id' => 1, 'a' => 'x', 'b' => null], ['id' => 2, 'a' => null, 'b' => true]],
            $united->fetch()->toArray(),
        );
        self::assertSame([[2]], self::rows($united->filter(ref('a')->isNull())->select('id')));
    }

    public function test_types_widen_where_nothing_is_lost(): void
    {
        $cents = self::frame([['p' => '10.00'], ['p' => '0.10']], schema(decimal_schema('p', 6, 2)));
        $fine = self::frame([['p' => '10.0000'], ['p' => '0.1001']], schema(decimal_schema('p', 8, 4)));

        self::assertSame([['0.1000']], self::rows($cents->except($fine)));
        self::assertSame([['10.00']], self::rows($cents->intersect(self::frame([['p' => 10]]))));
        self::assertSame([[1.0], [2.5]], self::rows(self::frame([['p' => 1]])->union(self::frame([['p' => 2.5]]))));
        self::assertSame(
            [[null], ['10.00']],
            self::rows($cents->limit(1)->withColumn('p', lit(null))->union($cents->limit(1))),
        );
    }

    public function test_other_mismatches_are_refused(): void
    {
        $unite = static fn(mixed $first, mixed $second) => self::frame([['v' => $first]])->union(self::frame([[
            'v' => $second,
        ]]));

        self::assertFails(
            InvalidArgumentException::class,
            ['"v"', 'integer in the first', 'string in the second', 'cast()'],
            $unite(1, 'a')->schema(...),
        );
        self::assertFails(InvalidArgumentException::class, 'list<string>', $unite([1], ['a'])->schema(...));
        self::assertFails(
            InvalidArgumentException::class,
            'float in the second',
            self::frame([['v' => '0.10']], schema(decimal_schema('v', 4, 2)))
                ->intersect(self::frame([['v' => 0.1]]))->schema(...),
        );
        self::assertFails(
            EvaluationException::class,
            ['9007199254740993', 'union()'],
            $unite(2 ** 53 + 1, 0.5)->fetch(...),
        );
    }

    public function test_frames_united_in_a_loop_make_one_union(): void
    {
        $united = self::frame([['n' => 0]]);

        foreach (range(1, 40) as $n) {
            $united = $united->union(self::frame([['n' => $n]]));
        }

        self::assertSame(range(0, 40), $united->fetch()->reduceToArray('n'));
        self::assertSame(1, substr_count($united->explain()->toString(), 'Union'));
    }

    public function test_a_limit_keeps_no_row_from_a_write_in_either_frame(): void
    {
        [$first, $second] = [[], []];
        $numbers = self::frame([['n' => 1], ['n' => 2]]);
        $united = $numbers->write(to_array($first))->union($numbers->write(to_array($second)));

        self::assertSame([[1]], self::rows($united->limit(1)));
        self::assertSame([2, 2], [count($first), count($second)]);
    }

    public function test_sets_work_in_a_branch_and_after_join_each(): void
    {
        [$written, $numbers] = [[], self::frame([['n' => 1], ['n' => 1]])];
        $branched = $numbers->write(to_transformation(union(self::frame([['n' => 5]])), to_array($written)));
        $joined = $numbers->joinEach(new SameRightSide(from_array([['n' => 1, 'r' => 'x']])), 'n');

        self::assertSame([[1], [1]], self::rows($branched));
        self::assertSame([['n' => 1], ['n' => 1], ['n' => 5]], $written);
        self::assertSame(2, substr_count($branched->explain()->toString(), 'Extractor: ArrayExtractor'));
        self::assertSame([[1, 'x']], self::rows($joined->union($joined)->distinct()));
    }

    public function test_explain_shows_the_verb_and_what_it_becomes(): void
    {
        $frame = self::pairs([[1, 'a']])->except(self::pairs([[2, 'b']]));

        self::assertMatchesRegularExpression(
            '/SetOperation.*Type: except.*Read.*Read/s',
            $frame->explain()->toString(Stage::unoptimized),
        );
        self::assertMatchesRegularExpression(
            '/Distinct on: n, text.*left_anti.*n IS NOT DISTINCT FROM n/s',
            $frame->explain()->toString(),
        );
    }

    public function test_a_frame_read_by_another_becomes_part_of_its_plan(): void
    {
        $inner = self::flow()
            ->read(from_csv($this->file('in.csv', "n,text\n1,a\n2,b\n")))
            ->withColumn('next', ref('n')->plus(1));
        $outer = self::flow()
            ->read(from_all(from_data_frame($inner), from_array([['next' => 9]])))
            ->select('next');

        self::assertSame([[2], [3], [9]], self::rows($outer));
        self::assertStringContainsString('Columns: n', $outer->explain()->toString());
    }

    public function test_a_frame_with_its_own_handler_or_a_schema_runs_by_itself(): void
    {
        $numbers = self::frame([['n' => 0], ['n' => 2], ['n' => 3]]);
        $skipping = $numbers->withColumn('n', lit(7)->mod(ref('n')))->onError(skip_rows_handler());
        $writing = from_data_frame($numbers->batchSize(1)->write(to_csv($this->path('out.csv'))))
            ->withSchema(schema(str_schema('n')));

        self::assertSame([[1], [1]], self::rows(self::flow()->read(from_data_frame($skipping))));
        self::assertSame([['0']], self::rows(self::flow()->read($writing)->limit(1)));
        self::assertSame("n\n0\n2\n3\n", file_get_contents($this->path('out.csv')));
    }

    private static function pairs(array $rows): DataFrame
    {
        return self::frame(
            array_map(static fn(array $row) => array_combine(['n', 'text'], $row), $rows),
            schema(int_schema('n', true), str_schema('text', true)),
        );
    }

    private static function frame(array $rows, ?Schema $schema = null): DataFrame
    {
        return self::flow()->read(from_array($rows, $schema));
    }

    private static function rows(DataFrame $frame): array
    {
        return $frame->fetch()->toArray(withKeys: false);
    }
}
