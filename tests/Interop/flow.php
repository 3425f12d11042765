<?php

// The PHP side of run.py: takes one request as JSON on standard input, and prints the answer as JSON.

declare(strict_types=1);

namespace Flow\Tests\Interop;

use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\IO\Extractor;
use Flow\Parquet\Option;
use Flow\Parquet\Options;
use Flow\Parquet\ParquetFile\Compressions;

use function Flow\ETL\Adapter\Arrow\from_arrow;
use function Flow\ETL\Adapter\Arrow\to_arrow;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_rows;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\not;
use function Flow\ETL\DSL\partition_by;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;

require __DIR__ . '/../../vendor/autoload.php';

function is_arrow(string $path): bool
{
    return str_contains(basename($path), '.arrow');
}

function source(array $request): Extractor
{
    return is_arrow($request['path']) ? from_arrow($request['path']) : from_parquet($request['path']);
}

function write(array $request): null
{
    $types = array_map(Spelling::type(...), $request['types']);
    $schema = schema(...array_map(static fn($name) => definition_from_type(
        $name,
        $types[$name],
        true,
    ), array_keys($types)));
    $rows = [];

    foreach ($request['columns'] as $name => $values) {
        foreach ($values as $row => $value) {
            $rows[$row][$name] = Spelling::read($request['types'][$name], $value);
        }
    }

    $options = Options::default();

    foreach ($request['options'] as $name => $value) {
        $options->set(constant(Option::class . "::{$name}"), $value);
    }

    $loader = to_parquet($request['path'], $options, constant(Compressions::class . "::{$request['codec']}"));

    return data_frame()
        ->read(from_array($rows, $schema))
        ->write($request['partitions'] === [] ? $loader : $loader->partitionBy(partition_by(...$request['partitions'])))
        ->run();
}

function read(array $request): array
{
    $rows = data_frame()->read(source($request))->sortBy('id')->fetch();
    $answer = [];

    foreach ($rows->schema()->definitions() as $name => $column) {
        $kind = Spelling::kind($column->type());
        $answer['types'][$name] = $kind;
        $answer['columns'][$name] = array_map(static fn($value) => Spelling::write(
            $kind,
            $value,
        ), $rows->reduceToArray($name));
    }

    return $answer;
}

function refuse(array $request): ?string
{
    try {
        read($request);
    } catch (Exception $failure) {
        return $failure->getMessage();
    }

    return null;
}

function copy_all(array $request): null
{
    return data_frame()
        ->read(source($request))
        ->write(
            is_arrow($request['target'])
                ? to_arrow($request['target'], $request['codec'] ?? null)
                : to_parquet($request['target']),
        )
        ->run();
}

/** Copies the rows where a column is below a value. */
function copy_below(array $request): null
{
    return data_frame()
        ->read(from_parquet($request['path']))
        ->filter(ref($request['column'])->lessThan($request['value']))
        ->write(to_parquet($request['target']))
        ->run();
}

/** The conditions for which the file gives other rows than the same data in memory does. */
function prune(array $request): array
{
    $all = data_frame()->read(from_parquet($request['path']))->fetch();
    $ids = static fn($source, $condition) => data_frame()
        ->read($source)
        ->filter($condition)
        ->select('id')
        ->fetch()
        ->toArray();
    $wrong = [];

    foreach ($request['columns'] as $name) {
        $conditions = [ref($name)->isNull(), ref($name)->isNotNull()];

        foreach (array_unique(array_map(serialize(...), $all->reduceToArray($name))) as $row => $_) {
            $literal = lit($all->values($row)[$name])->cast($all->schema()->get($name)->type());

            foreach (['equals', 'notEquals', 'lessThan', 'greaterThan'] as $method) {
                array_push($conditions, ref($name)->{$method}($literal), not(ref($name)->{$method}($literal)));
            }
        }

        foreach ($conditions as $condition) {
            if ($ids(from_rows($all), $condition) !== $ids(from_parquet($request['path']), $condition)) {
                $wrong[] = $condition->toString();
            }
        }
    }

    return $wrong;
}

$request = json_decode(stream_get_contents(STDIN), true, flags: JSON_THROW_ON_ERROR);

echo json_encode(match ($request['action']) {
    'write' => write($request),
    'read' => read($request),
    'copy_all' => copy_all($request),
    'copy_below' => copy_below($request),
    'prune' => prune($request),
    'refuse' => refuse($request),
}, JSON_THROW_ON_ERROR | JSON_INVALID_UTF8_SUBSTITUTE);
