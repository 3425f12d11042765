<?php

declare(strict_types=1);

namespace Flow\Bridge\Symfony\HttpFoundation;

use Flow\Bridge\Symfony\HttpFoundation\Output\CSVOutput;
use Flow\Bridge\Symfony\HttpFoundation\Output\JsonOutput;
use Flow\Bridge\Symfony\HttpFoundation\Output\ParquetOutput;
use Flow\Bridge\Symfony\HttpFoundation\Output\XMLOutput;
use Flow\ETL\API\DataFrame;
use Flow\ETL\IO\Extractor;
use Flow\ETL\Runtime\Metrics\Report;

/** Starts a Symfony response with the rows of a source or a frame. */
function http_stream_open(Extractor|DataFrame $source): DataStream
{
    return DataStream::open($source);
}

/**
 * For `DataStream::onComplete()`.
 *
 * @param callable(?Report): mixed $callback
 */
function http_on_complete(callable $callback): StreamClosure
{
    return new CallbackStreamClosure($callback(...));
}

/** A response in CSV. `new CSVOutput()` takes options. */
function http_csv_output(): CSVOutput
{
    return new CSVOutput();
}

/** A response in JSON. `new JsonOutput()` takes options. */
function http_json_output(): JsonOutput
{
    return new JsonOutput();
}

/** A response in XML. `new XMLOutput()` takes options. */
function http_xml_output(): XMLOutput
{
    return new XMLOutput();
}

/** A response in Parquet. `new ParquetOutput()` takes options. */
function http_parquet_output(): ParquetOutput
{
    return new ParquetOutput();
}
