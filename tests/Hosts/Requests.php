<?php

declare(strict_types=1);

namespace Flow\Tests\Hosts;

use Closure;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Values\Column\RustBackend;
use Generator;
use LogicException;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\sum;

/** What the php-fpm worker is asked to do. Writes that must not be published go to the folder `out`. */
final class Requests
{
    private static ?Generator $unfinished = null;

    public function __construct(
        private readonly string $folder,
    ) {}

    public function usage(): void
    {
        $resident = [];
        preg_match('/RssAnon:\s+(\d+)/', file_get_contents('/proc/self/status'), $resident);

        echo
            json_encode([
                'process' => getmypid(),
                'threads' => count(scandir('/proc/self/task')),
                'files' => count(scandir('/proc/self/fd')),
                'kilobytes' => (int) $resident[1],
            ])
        ;
    }

    public function group(): void
    {
        echo $this->read('good.csv')->groupBy(['key'])->aggregate(sum('id'))->fetch()->count();
    }

    public function sortToParquet(): void
    {
        $loader = to_parquet("{$this->folder}/sorted.parquet")->saveMode(overwrite());
        $this
            ->read('good.csv')
            ->sortBy([ref('id')->desc()])
            ->write($loader)
            ->run();

        echo data_frame()->read(from_parquet("{$this->folder}/sorted.parquet"))->fetch(1)->values(0)['id'];
    }

    public function meetBadRecord(): void
    {
        $this->writing('bad.csv')->run();
    }

    public function abandon(): void
    {
        self::$unfinished = $this->writing('good.csv')->get();
        self::$unfinished->next();
        echo 'abandoned';
    }

    public function throwInCallback(): void
    {
        $this->interrupted(static fn() => throw new LogicException('thrown'));
    }

    public function exitInCallback(): void
    {
        $this->interrupted(static fn() => exit('left'));
    }

    /** A fatal error runs no destructor and no `finally`. */
    public function exhaustMemory(): void
    {
        $this->interrupted(static function (): void {
            $hoard = [];

            while (count($hoard) < 1000) {
                $hoard[] = str_repeat('x', 1 << 20);
            }
        });
    }

    private function interrupted(Closure $interruption): void
    {
        $this->writing('good.csv')->forEach($interruption);
    }

    private function read(string $name): DataFrame
    {
        return data_frame(config_builder()->backend(new RustBackend())->threads(2)->morselRows(500)->maxMemory('256K'))
            ->read(from_csv("{$this->folder}/{$name}", schema: schema(int_schema('id'), int_schema('key'))));
    }

    private function writing(string $name): DataFrame
    {
        return $this
            ->read($name)
            ->write(to_csv("{$this->folder}/out/f.csv"))
            ->write(to_parquet("{$this->folder}/out/f.parquet"));
    }
}
