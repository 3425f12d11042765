#!/usr/bin/env php
<?php

// Runs a command beside a Spark of its own on the loopback address, which it finds in FLOW_TEST_SPARK:
//
//     FLOW_TEST_SPARK_VENV=build/spark tools/spark.php local|cluster COMMAND...
//
// "local" is one process with two threads. "cluster" is a master, two workers and the Connect server.

declare(strict_types=1);

use Flow\Tests\Cluster\Support\SparkServer;

require __DIR__ . '/../vendor/autoload.php';

if (count($argv) < 3 || !in_array($argv[1], ['local', 'cluster'], true)) {
    fwrite(STDERR, "Usage: tools/spark.php local|cluster COMMAND...\n");
    exit(2);
}

$server = $argv[1] === 'local' ? SparkServer::local() : SparkServer::cluster();
putenv("FLOW_TEST_SPARK={$server->address()}");
$pipes = [];
$status = proc_close(proc_open(array_slice($argv, 2), [STDIN, STDOUT, STDERR], $pipes));
$server->kill();

exit($status);
