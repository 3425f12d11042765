<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster;

use Flow\ETL\Foundation\Exception\Exception;
use Flow\Tests\Cluster\Support\FrameTestCase;
use Flow\Tests\Cluster\Support\RandomFrame;
use Flow\Tests\Parity\Plain;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\DSL\data_frame;

/** Seeded random frames give the local rows in the local order. A failure prints its frame and its plan. */
final class RandomFramesTest extends FrameTestCase
{
    private const SEEDS = 200;

    private const SHORT = 3;

    public static function some(): array
    {
        return array_slice(self::seeds(), 0, self::SHORT);
    }

    public static function others(): array
    {
        return array_slice(self::seeds(), self::SHORT);
    }

    /** @dataProvider some */
    #[DataProvider('some')]
    public function test_a_frame_gives_the_local_rows(int $seed): void
    {
        $config = ($seed % 5) === 4 ? self::config()->cluster(self::cluster()) : self::shuffling();
        $case = new RandomFrame($seed, $this->path(), data_frame($config));
        [$local, $remote] = [$case->on(self::flow()), $case->on(data_frame($config))];
        $story = "{$case->toString()}\n" . self::plan($remote);
        [$sent, $kept] = $case->census();

        self::assertGreaterThan(0, $sent, $story);
        self::assertTrue($kept === 0 || ($seed % 4) === 3, $story);

        try {
            $actual = $remote->fetch();
        } catch (Exception $failure) {
            self::fail("{$failure->getMessage()}\n{$story}");
        }

        $expected = $local->fetch();
        self::assertSame($expected->schema()->toString(), $actual->schema()->toString(), $story);
        self::assertSame(
            Plain::of($expected->toArray(), $case->sumsFloats),
            Plain::of($actual->toArray(), $case->sumsFloats),
            $story,
        );
    }

    /**
     * @dataProvider others
     * @group long
     */
    #[DataProvider('others')]
    #[Group('long')]
    public function test_further_frames_do(int $seed): void
    {
        $this->test_a_frame_gives_the_local_rows($seed);
    }

    private static function seeds(): array
    {
        [$first, $seeds] = [(int) getenv('FLOW_PARITY_SEED'), []];

        $cases = (int) getenv('FLOW_PARITY_CASES');

        foreach (range($first, $first + ($cases > 0 ? $cases : self::SEEDS) - 1) as $seed) {
            $seeds["seed {$seed}"] = [$seed];
        }

        return $seeds;
    }
}
