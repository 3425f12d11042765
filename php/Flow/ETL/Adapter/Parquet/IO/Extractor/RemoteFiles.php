<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Parquet\IO\Extractor;

use Flow\ETL\Foundation\Exception\SourcePathException;
use Flow\ETL\IO\Format\Footer;
use Flow\ETL\IO\Format\NativeFile;
use Flow\ETL\IO\Inference\SchemaInference;
use Flow\ETL\IO\Stream\Endpoint;
use Flow\Filesystem\Objects\ObjectStore;
use Flow\Filesystem\Objects\Request;
use Flow\Filesystem\Objects\StoredObject;
use Flow\Filesystem\Objects\WebFile;
use Flow\Filesystem\Path;
use Flow\Filesystem\Path\Address;
use Flow\Filesystem\Store\Store;
use Flow\Filesystem\Store\WrapperStore;
use Flow\Native\Shape;
use Generator;

/**
 * Parquet files that the engine reads by ranges, each in the version that the plan first saw.
 *
 * @internal
 */
final readonly class RemoteFiles
{
    /** The footers that are fetched at once. */
    private const PORTION = 64;

    private function __construct(
        private ObjectStore|WebFile $place,
    ) {}

    /** Null if the files have to be fetched whole. */
    public static function of(Store $store, string $uri): ?self
    {
        $isWeb = $store instanceof WrapperStore && Endpoint::isWeb(Path::from($uri));
        $place = $isWeb ? WebFile::at($uri) : $store;

        return $place instanceof ObjectStore || $place instanceof WebFile ? new self($place) : null;
    }

    /** Has the footers that are likely to give the schema fetched during a folder's listing. The engine keeps them. */
    public static function anticipate(ObjectStore $store, Limits $limits): void
    {
        /** @var !Shape::ParquetLimits $stated */
        $stated = $limits->values;
        $client = $store->client;
        $store->inventory()->onFirst =
            /** @param array<string, StoredObject> $objects */
            static function (array $objects) use ($client, $stated): void {
                $requests = [];

                foreach ($objects as $key => $object) {
                    if (
                        count($requests) < SchemaInference::SAMPLE_FILES
                        && preg_match('~/[^._/][^/]*\.parquet$~D', $key) === 1
                    ) {
                        $requests[] = $client->start('read', '', ['parquet_footer' => [
                            $client->address(substr($key, 1), $object),
                            '',
                            $stated,
                        ]]);
                    }
                }

                array_map(static fn(Request $request): string => $request->bytes(), $requests);
            };
    }

    public function file(string $path): NativeFile
    {
        return NativeFile::remote(Address::shown($path), $this->address($path));
    }

    /**
     * @param list<string> $paths
     *
     * @return Generator<int, Footer>
     */
    public function footers(array $paths, Limits $limits): Generator
    {
        /** @var !Shape::ParquetLimits $stated */
        $stated = $limits->values;
        $start = fn(string $path): Request => $this->place->client->start('read', '', [
            'parquet_footer' => [$this->address($path), base64_encode(Address::shown($path)), $stated],
        ]);

        foreach (array_chunk($paths, self::PORTION) as $portion) {
            foreach (array_map($start, $portion) as $position => $request) {
                yield Footer::described(Address::shown($portion[$position]), $request->bytes());
            }
        }
    }

    public function size(string $path): int
    {
        return $this->address($path)['size'];
    }

    /** @return !Shape::ObjectAddress */
    private function address(string $path): array
    {
        return match (true) {
            $this->place instanceof WebFile => $this->place->client->address('', $this->place->object),
            $this->place->object($path) === null => throw SourcePathException::missingFile($path),
            default => $this->place->address($path),
        };
    }
}
