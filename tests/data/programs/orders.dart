import 'dart:convert';
import 'dart:developer';
import 'dart:io';
import 'dart:isolate';

class Cart {
  final List<int> prices;
  Cart(int n) : prices = List.generate(n, (i) => i * 7 % 100);

  @pragma('vm:never-inline')
  int total() => prices.fold(0, (sum, price) => sum + fib(price % 18));
}

@pragma('vm:never-inline')
int fib(int n) => n < 2 ? n : fib(n - 1) + fib(n - 2);

Future<dynamic> ask(Uri server, String method) async {
  final client = HttpClient();
  final reply = await (await client.getUrl(server.resolve(method))).close();
  final text = await reply.transform(utf8.decoder).join();
  client.close();
  return text;
}

void main() async {
  final server = (await Service.getInfo()).serverUri!;
  final isolate = Uri.encodeComponent(Service.getIsolateId(Isolate.current)!);
  final start = Timeline.now;
  final previous = UserTag('Checkout').makeCurrent();
  Cart(12000).total();
  previous.makeCurrent();
  fib(32);
  final window = 'timeOriginMicros=$start&timeExtentMicros=${Timeline.now - start}';
  File('orders.dart.json').writeAsStringSync(
      await ask(server, 'getCpuSamples?isolateId=$isolate&$window&_code=true'));
}
